"""The paper on transfer between sites."""
