"""The Kafka queue: a topic and a consumer group for each lane."""
