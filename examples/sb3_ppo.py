"""Train Stable-Baselines3's PPO, unmodified, and run the result as a controller.

pip install stable-baselines3
python examples/sb3_ppo.py [STEPS]
netsim compare paper-v2v --controllers ekf,examples/sb3_ppo.py:Ppo
"""

import sys

from safetensors.torch import load_model, save_model
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.policies import ActorCriticPolicy

import netsim

TASK = netsim.BeamTask(observation="bearing", action="offset", reward="eq15")
WEIGHTS = "ppo.safetensors"


def train(steps):
    def make_env():
        # Only one end learns, so the other pairs would only cost time.
        return netsim.BeamEnv("paper-v2v", TASK, overrides={"links.max_pairs": 1, "duration_s": 1})

    agent = PPO("MlpPolicy", make_vec_env(make_env, 8), n_steps=256, gamma=0.5, seed=1, verbose=1)
    agent.learn(steps)
    save_model(agent.policy, WEIGHTS)


class Ppo(netsim.TaskController):
    def __init__(self, weights=WEIGHTS):
        super().__init__(TASK)
        self.policy = ActorCriticPolicy(TASK.observation_space, TASK.action_space, lambda _: 0)
        load_model(self.policy, weights)

    def choose(self, seen, observations):
        return self.policy.predict(observations, deterministic=True)[0]


if __name__ == "__main__":
    train(int(sys.argv[1]) if len(sys.argv) > 1 else 60_000)
