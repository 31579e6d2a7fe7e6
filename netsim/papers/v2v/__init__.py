"""Ye and Ge's paper on beam management between vehicles."""
