"""What happens to diagrams: composing, layout, checks, exports and delivery."""
