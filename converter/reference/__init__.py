"""What drawd can tell about itself: a guide to each format, and the meaning of each diagnostic code."""

from converter.reference.answers import Answer, UnknownTopicError, look_up

__all__ = ["Answer", "UnknownTopicError", "look_up"]
