"""The cabling drawing: where boxes and lines go, and where a box leads."""

import random
import re
from itertools import combinations, pairwise

import pytest

from netscli.features.report.cabling import known_devices
from netscli.features.report.cabling.section import cabling_section
from netscli.inventory.cabling.links import join
from netscli.inventory.cabling.results import LldpDevice, LldpNeighbour
from tests.features.report import cablings, samples
from tests.features.report.cablings import EXAMPLE, collected
from tests.features.report.samples import device

MAC, OTHER_MAC = "00:11:32:00:00:01", "00:11:32:00:00:02"
PHONES = [f"SEP0011223344{number:02}" for number in range(48)]
slow = pytest.mark.slow


def drawings_of(cables, strangers=()):
    return cabling_section(collected(cables, strangers), []).drawings


def distance(box, x, y):
    """From the edge of the box; negative inside it."""
    return max(box.x - x, x - box.x - box.width, box.y - y, y - box.y - box.height)


def along(points):
    for (x, y), (next_x, next_y) in pairwise(points):
        steps = 1 + (abs(next_x - x) + abs(next_y - y)) // 4
        for step in range(steps + 1):
            yield x + (next_x - x) * step / steps, y + (next_y - y) * step / steps


def assert_drawn_truly(cables):
    joined = []
    for drawing in drawings_of(cables):
        boxes = {box.number: box for box in drawing.boxes}
        for box in drawing.boxes:
            assert 0 < box.x < drawing.width - box.width and 0 < box.y < drawing.height - box.height
        for one, other in combinations(drawing.boxes, 2):
            assert abs(one.x - other.x) > one.width or abs(one.y - other.y) > one.height
        for line in drawing.lines:
            ends = [boxes[end] for end in line.ends]
            joined += [sorted(box.about for box in ends)] * len(line.cables)
            for box in ends:
                assert min(abs(distance(box, *line.points[at])) for at in (0, -1)) <= 1
            others = [box for box in drawing.boxes if box.number not in line.ends]
            for x, y in along(line.points):
                assert 0 < x < drawing.width and 0 < y < drawing.height
                assert all(distance(box, x, y) > 3 for box in others if -9 < y - box.y < 49)
    assert sorted(joined) == sorted(map(sorted, cables))


def test_a_core_lies_between_what_it_joins_and_so_does_a_switch_on_both():
    (drawing,) = drawings_of(EXAMPLE)
    x = {box.about: box.x for box in drawing.boxes}
    for middle in ("core", "access-2"):
        row = [x[name] for name in ("access-1", "dist-1", middle, "dist-2", "access-3")]
        assert row in (sorted(set(row)), sorted(set(row), reverse=True))


@pytest.mark.parametrize(
    "cables",
    [
        EXAMPLE,
        cablings.ring(7),
        [("a", "b"), ("a", "b"), ("b", "b"), ("c", "d")],
        pytest.param(cablings.chain(30), marks=slow),
        pytest.param(cablings.leaf_spine(4, 12), marks=slow),
        pytest.param(list(combinations("abcdefghijkl", 2)), marks=slow),
        pytest.param(cablings.campus(4, 16), marks=slow),
    ],
)
def test_each_cable_is_drawn_and_touches_only_its_own_two_boxes(cables):
    assert_drawn_truly(cables)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=slow) for n in range(2, 25))])
def test_any_network_is_drawn_truly_and_alike_under_other_names_in_another_order(seed):
    def shapes(cables):
        return sorted(
            (sorted((box.x, box.y) for box in drawing.boxes), [n.points for n in drawing.lines])
            for drawing in drawings_of(cables)
        )

    chance, count = random.Random(seed), 6 + seed
    cables = cablings.at_random(chance, count, chance.randrange(count, 3 * count))
    cables = [(one, other) for one, other in cables if one != other]
    assert_drawn_truly([*cables, ("sw0", "sw0")])
    names = {f"sw{n}": f"{'x' * chance.randrange(40)}-{n}" for n in range(count)}
    renamed = [(names[other], names[one]) for one, other in chance.sample(cables, len(cables))]
    assert shapes(renamed) == shapes(cables)


def test_a_crowd_that_was_not_collected_shares_a_box_only_if_it_has_the_same_peers():
    cables = [("a", "b"), ("b", PHONES[0]), *(("a", phone) for phone in PHONES)]
    (drawing,) = drawings_of(cables, PHONES)
    labels = {box.label[0] for box in drawing.boxes}
    assert labels == {"a", "b", PHONES[0], "47 neighbours"}
    assert not any(line.several for line in drawing.lines)


@pytest.mark.parametrize("cables", [cablings.chain(301), cablings.leaf_spine(8, 76)])
def test_past_the_limit_there_is_only_the_table(cables):
    section = cabling_section(collected(cables), [])
    assert not section.drawings
    assert sum(map(len, section.ports.values())) == 2 * len(cables)


@pytest.mark.parametrize(
    ("told", "history", "expected"),
    [
        ({"ports": {"Vlan1": "0011.3200.0001"}}, [device("10.0.0.1", mac=MAC)], 0),
        ({"address": "10.0.0.2"}, [device("10.0.0.1"), device("10.0.0.2")], 1),
        ({}, [device("10.0.0.1", hostname="SW.example.test.")], 0),
        ({}, [device("10.0.0.1", hostname="sw2")], None),
        ({"fqdn": "sw.a.test"}, [device("10.0.0.1", hostname="sw.b.test")], None),
        ({}, [device(f"10.0.0.{n}", hostname="sw") for n in (1, 2)], None),
        ({"address": "10.0.0.2"}, [device(f"10.0.0.{n}", hostname="sw") for n in (1, 2)], 1),
        ({"address": "10.0.0.1"}, [device("10.0.0.1", network=name) for name in "ab"], None),
        ({"address": "10.0.0.1"}, [device("10.0.0.1", gone=True)], None),
        ({"address": "10.0.0.1:2201"}, [device("10.0.0.1")], None),
        ({"address": "10.0.0.1"}, [device("10.0.0.1"), device("10.0.0.2", hostname="sw")], None),
        ({"address": "10.0.0.1", "ports": {"1": MAC}}, [device("10.0.0.1", mac=OTHER_MAC)], None),
    ],
)
def test_a_switch_is_a_known_device_only_if_all_that_is_told_points_to_one(told, history, expected):
    switches = [LldpDevice(name="sw", hostname="sw", **told)]
    assert known_devices.match(join(switches), switches, history).get("sw") == expected


def test_a_neighbour_is_known_by_its_mac_or_name_unless_another_has_the_same_claim():
    heard = [("phone", MAC), ("nas", "eth0"), ("ap.a.test", "eth0"), ("ap.b.test", "eth0")]
    neighbours = [LldpNeighbour(str(port), *said) for port, said in enumerate(heard)]
    switches = [LldpDevice(name="sw", hostname="sw", heard=neighbours)]
    history = [device("10.0.0.1", mac=MAC), device("10.0.0.2", names=["nas.local"])]
    history.append(device("10.0.0.3", hostname="ap"))
    assert known_devices.match(join(switches), switches, history) == {"phone": 0, "nas": 1}


def show(tab, switches, devices=()):
    tab.open(samples.page_of(devices, lldp_devices=switches))


@slow
@pytest.mark.parametrize("way", ["mouse", "keyboard"])
def test_a_box_leads_to_its_device_or_else_to_its_rows(tab, way):
    def follow(name):
        box = f".drawing a[aria-label^='{name}']"
        if way == "mouse":
            return tab.click(f"{box} rect")
        tab.of("a[href='#link-table']", "it.focus()")
        for _ in tab.of(".drawing a", "0"):
            tab.press("Tab")
            if tab.of(f"{box}:focus", "0"):
                break
        tab.press("Enter")
        return tab.settle()

    cables = [*EXAMPLE, *(("access-1", phone) for phone in PHONES)]
    show(tab, collected(cables, PHONES, core={"address": "10.0.0.117"}), samples.campus(120)[0])
    follow("core")
    assert tab.of(".chosen > th > span", "it.textContent") == ["10.0.0.117"]
    assert tab.in_view(".chosen")
    rows = "#link-table :target tr"
    follow("dist-2")
    assert tab.of(rows, "it.cells[2].innerText.trim()") == ["core", "access-2", "access-3"]
    assert tab.in_view(f"{rows}:first-child")
    follow("48 neighbours")
    assert len(tab.of(rows, "0")) == 48 and tab.in_view(f"{rows}:first-child")


@slow
def test_pointing_at_a_line_names_its_ports(tab):
    show(tab, collected([("core", "edge")]))
    middle = "it.getPointAtLength(it.getTotalLength() / 2).matrixTransform(it.getScreenCTM())"
    tab.of(".drawing", "it.scrollIntoView()")
    [point] = tab.of(".drawing .wire", f"(at => [at.x, at.y])({middle})")
    tab.click_at(*map(round, point))
    tab.settle()
    assert tab.of(".drawing g:hover title", "it.textContent") == ["core Gi1/0/1 to edge Gi1/0/1"]


@slow
def test_sixty_switches_fit_the_page_until_full_size_is_asked_for(tab):
    show(tab, collected(cablings.campus(3, 17)))
    fits = "it.scrollWidth == it.clientWidth"
    assert len(tab.of(".drawing a", "0")) == 59 and tab.of(".drawing", fits) == [True]
    tab.click(".full-size input")
    assert tab.of(".drawing", fits) == [False]
    tab.resize(390, 700)
    assert tab.of("html", fits) == [True]


@slow
def test_the_whole_drawing_is_printed_even_at_full_size(tab):
    show(tab, collected(cablings.chain(24)))
    tab.of(".full-size input", "it.checked = true")
    drawn = "".join(tab.printed()).partition("Peer")[0]
    assert set(re.findall(r"sw\d+", drawn)) == {f"sw{number}" for number in range(24)}


@slow
def test_long_and_hostile_names_are_text_that_fits_its_box(tab):
    name, shown = samples.HOSTILE[:-1], samples.HOSTILE_SHOWN[:-1]
    show(tab, collected([(name, "W" * 15), (name, "Ж" * 99)], **{name: {"model": name}}))
    assert f"{shown}, {shown}" in tab.of(".drawing a title", "it.textContent")
    assert shown in tab.of("#link-table bdi", "it.textContent")
    assert f"{shown} Gi1/0/1 to {'W' * 15} Gi1/0/1" in tab.of(".drawing g title", "it.textContent")
    assert min(tab.of(".drawing text", "it.getBBox().x")) >= 0
    assert tab.of("img, [onfocus]", "0") == []
