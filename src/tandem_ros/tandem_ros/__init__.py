"""What every Tandem node shares: a base class, QoS profiles and message conversions."""
