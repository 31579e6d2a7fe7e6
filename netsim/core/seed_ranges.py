"""Which seeds serve what, so that nothing is judged on a seed that it has learnt from."""

MAX_SEEDS = 100_000  # of one comparison, which therefore stays below the others
TRAINING_SEEDS = range(1_000_000, 2_000_000)
VALIDATION_SEED = TRAINING_SEEDS.stop  # a training's evaluation takes those after it
