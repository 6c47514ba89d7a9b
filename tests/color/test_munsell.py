import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chromalex.color.munsell import MunsellColor, format_hue, parse_hue, parse_notation
from chromalex.errors import InputError


@pytest.mark.parametrize(
    ("text", "hue"),
    [
        ("2.5R", 2.5),
        ("10RP", 100),
        ("0R", 100),
        ("0YR", 10),
        ("7,5bg", 57.5),
        (" 5.00 GY ", 35),
        ("10B", 70),
        ("5\xa0PB", 75),
    ],
)
def test_hues_as_people_type_them(text, hue):
    assert parse_hue(text) == hue


@pytest.mark.parametrize("text", ["", "G", "5", "11G", "5GB", "-5G", "5G 6/8", "nanG", "٥G"])
def test_other_text_is_not_a_hue(text):
    with pytest.raises(InputError, match="not a Munsell hue"):
        parse_hue(text)


@pytest.mark.parametrize(
    ("text", "color"),
    [
        ("5G 6/8", (45, 6, 8)),
        ("2.5yr6/14", (12.5, 6, 14)),
        ("7,5PB 3 / 12", (77.5, 3, 12)),
        ("N 9.5/", (None, 9.5, 0)),
        ("n5", (None, 5, 0)),
        ("N 5/0", (None, 5, 0)),
        ("10.00RP 1.5/0", (None, 1.5, 0)),
    ],
)
def test_notations(text, color):
    assert parse_notation(text) == color


@given(st.integers(1, 10_000), st.integers(0, 100), st.integers(1, 300))
def test_a_written_color_reads_back(hue, value, chroma):
    color = MunsellColor(hue / 100, value / 10, chroma / 10)
    assert parse_notation(str(color)) == pytest.approx(color)
    assert format_hue(color.hue + 100) == format_hue(color.hue)


@given(st.text("0123456789.,/ NRYGBPn-e", max_size=14) | st.text(max_size=30))
@example("5G 11/8")
@example("9" * 5000 + "G 6/8")
def test_any_text_is_a_color_or_a_clear_refusal(text):
    try:
        color = parse_notation(text)
    except InputError as error:
        assert "Munsell" in str(error)
    else:
        assert 0 <= color.value <= 10
        assert (color.hue is None) == (color.chroma == 0)
        assert color.hue is None or 0 < color.hue <= 100
