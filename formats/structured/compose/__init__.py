"""Compose files as a diagram of services, dependencies, networks, volumes and published ports."""
