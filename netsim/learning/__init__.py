"""Reinforcement learning on the one simulator: policies, environments and training."""
