import hashlib
import re

import pytest

from games.engine.shuffle import new_seed, seed_hash, shuffled

DECK = [str(number) for number in range(56)]


@pytest.mark.parametrize(("seed", "deal"), [("example", 0), ("example", 11), ("blåbær", 0)])
def test_cards_are_sorted_by_big_endian_keys_from_shake_256(seed, deal):
    stream = hashlib.shake_256(f"{seed}:{deal}".encode()).digest(8 * len(DECK))
    # Bytes compare as big-endian numbers do.
    keys = {card: stream[8 * i : 8 * i + 8] for i, card in enumerate(DECK)}

    assert shuffled(DECK, seed, deal) == sorted(DECK, key=keys.get)


def test_the_seed_hash_is_sha_256_in_hex():
    assert seed_hash("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_new_seeds_have_256_bits_and_differ():
    assert re.fullmatch("[0-9a-f]{64}", new_seed())
    assert new_seed() != new_seed()
