"""Live sources and sinks: cameras, MQTT, OPC UA and Modbus."""
