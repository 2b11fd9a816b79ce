"""What a person sees in the pictures."""

from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageStat

from clock_solitaire.engine import deals
from clock_solitaire.engine.cards import PACK
from clock_solitaire.engine.rules import Position
from clock_solitaire.pictures import cards, drawing
from clock_solitaire.pictures.table import Table

# Where each hour's pile lies, in a picture that is 800 pixels square.
PLACES = {12: (400, 85), 1: (557, 127), 3: (715, 400), 6: (400, 715), 9: (85, 400), 10: (127, 242)}


def share_of(png, looks_so, around=None):
    picture = Image.open(BytesIO(png)).convert("RGB")
    if around:
        x, y = around
        picture = picture.crop((x - 50, y - 50, x + 50, y + 50))
    colours = picture.getcolors(maxcolors=2**24)
    matching = sum(count for count, colour in colours if looks_so(*colour))
    return matching / (picture.width * picture.height)


def white(*channels):
    return min(channels) > 235


def red(red, green, blue):
    return red > 160 and max(green, blue) < 70


def black(*channels):
    return 10 < max(channels) < 50


def gold(red, green, blue):
    return red > 230 and 190 < green < 230 and blue < 140


def bright_green(red, green, blue):
    return green > 80 and green > red + 30


def with_one_card_at(hour):
    face_up = [(PACK[4 * (pile - 1)],) if pile == hour else () for pile in range(1, 14)]
    return drawing.draw(Table(tuple(face_up), current_pile=hour))


@pytest.mark.parametrize("hour", PLACES)
def test_a_card_lies_at_its_hour_of_a_real_clock(hour):
    picture = with_one_card_at(hour)
    whitest = max(PLACES, key=lambda each: share_of(picture, white, around=PLACES[each]))
    assert whitest == hour


def test_the_hand_points_at_the_current_pile():
    picture = with_one_card_at(3)
    assert share_of(picture, gold, around=(500, 400)) > 0.05
    assert share_of(picture, gold, around=(300, 400)) < 0.01


@pytest.mark.parametrize(("length", "has_rays"), [(52, True), (30, False)])
def test_only_a_win_has_rays_across_the_felt(length, has_rays):
    picture = drawing.draw(Table.of(Position(deals.ending_on(length, "rays"), length)))
    assert (share_of(picture, bright_green, around=(50, 750)) > 0.1) == has_rays


@pytest.mark.parametrize(
    ("card", "ink", "other"),
    [("AH", red, black), ("AD", red, black), ("AS", black, red), ("AC", black, red)],
)
def test_hearts_and_diamonds_are_the_red_suits(card, ink, other):
    assert share_of(cards.as_png(card), ink) > 0.05
    assert share_of(cards.as_png(card), other) < 0.001


def test_the_pattern_on_the_back_is_centred():
    back = Image.open(BytesIO(cards.as_png(cards.BACK))).convert("L")
    difference = ImageChops.difference(back, back.rotate(180))
    above_the_clock = difference.crop((20, 20, 260, 120))
    assert ImageStat.Stat(above_the_clock).mean[0] < 1
