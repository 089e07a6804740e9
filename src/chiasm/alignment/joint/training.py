"""Training the joint model by the chosen method."""

from typing import NamedTuple

from chiasm.alignment.bitext import Bitext
from chiasm.alignment.joint.candidates import Candidates, find_candidates
from chiasm.alignment.joint.em import train_by_em
from chiasm.alignment.joint.gibbs import train_by_sampling
from chiasm.alignment.joint.model import Cover, PairCounts
from chiasm.alignment.options import JointOptions
from chiasm.text.corpus import Links, Sentences


class JointModel(NamedTuple):
    candidates: Candidates
    theta: PairCounts
    cover: Cover  # the best alignment found for each sentence pair


def train_joint(
    source: Sentences,
    target: Sentences,
    links: Links | None,
    options: JointOptions,
    seed: int,
    threads: int,
) -> JointModel:
    """Train the joint model.

    No side of a pair may be empty. The method `em` ignores the word links.
    """
    candidates = find_candidates(source, target, links if options.uses_links else None)
    cover = Cover.unpaired(candidates.text, options)
    if options.training == "gibbs":
        theta = train_by_sampling(Bitext.of(source, target), cover, seed, threads)
    else:
        theta = train_by_em(candidates, cover, threads)
    return JointModel(candidates, theta, cover)
