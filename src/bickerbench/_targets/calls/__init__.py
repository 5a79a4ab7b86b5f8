"""The ways to see an agent's tool calls."""
