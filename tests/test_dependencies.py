"""What the pinned dependencies must allow."""

from packaging.requirements import Requirement
from packaging.version import Version

from tests.support.shared import CHECKOUT


def pinned(**platform):
    lines = map(Requirement, (CHECKOUT / "requirements.txt").read_text().splitlines())
    chosen = (each for each in lines if not each.marker or each.marker.evaluate(platform))
    return {each.name: Version(next(iter(each.specifier)).version) for each in chosen}


def test_an_intel_mac_gets_a_cryptography_that_has_a_wheel_for_it():
    assert pinned(sys_platform="darwin", platform_machine="x86_64")["cryptography"].major < 49
