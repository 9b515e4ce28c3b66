"""Migration steps, named `vNNNN_topic.py` after their revision."""
