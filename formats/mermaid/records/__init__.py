"""What class, entity and requirement diagrams share."""
