"""Wearable sensors, as each device's software writes them."""
