"""Colors in every notation."""

import io

import numpy as np
import pandas as pd
import pytest

import chromalex as cx
from chromalex.color.chips import chips
from chromalex.errors import InputError
from chromalex.io.preview import preview
from chromalex.io.settings import import_settings
from chromalex.io.tidy import exported_frame
from chromalex.service.store.packing import pack, unpack
from tests.datasets.helpers import as_file, left_out, read

# sRGB's red and blue in CIELAB under D65, as Lindbloom tabulates them.
RED, BLUE = (53.24, 80.09, 67.20), (32.30, 79.19, -107.86)


def palette_of(text, **settings):
    return read(text, **{"kind": "naming", **settings}).content[0].palette


def notes(imported):
    return " ".join(imported.report.notes)


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("hex,term\n#ff0000,red\n#0000FF,blue\n", {}),
        ("Hex code,term\nff0000,red\n0000ff,blue\n", {}),
        ("color,name\n#f00,red\n0x0000ffFF,blue\n", {}),
        ("#ff0000,red\n#0000ff,blue\n", {}),
        ("R,G,B,term\n255,0,0,red\n0,0,255,blue\n", {}),
        ("r,g,b,color\n255,0,0,red\n0,0,255,blue\n", {}),
        ("stimulus,red,green,blue,answer\ns1,100%,0,0,red\ns2,0,0,100%,blue\n", {"rgb_scale": 1}),
        ('color,term\n"rgb(255, 0, 0)",red\n"rgb(0,0,255)",blue\n', {}),
        ("rgb;term\n[255 0 0];red\n(0, 0, 255);blue\n", {}),
        ("L*,a*,b*,term\n53.24,80.09,67.2,red\n32.3,79.19,-107.86,blue\n", {"white": "d65"}),
        ("L;a;b;white point;term\n53,24;80,09;67,2;D65;red\n32,3;79,19;-107,86;D65;blue\n", {}),
        ("lightness,chroma,hue,term\n53.24,104.55,40,red\n32.3,133.81,306.29,blue\n", {"white": "D65"}),
        ("x,y,z,term\n255,0,0,red\n0,0,255,blue\n", {"columns": {"red": "x", "green": "y", "blue": "z"}}),
        ("L* (D65),a* (D65),b* (D65),term\n53.24,80.09,67.2,red\n32.3,79.19,-107.86,blue\n", {}),
        ("chip,L,a,b,term\n1,53.24,80.09,67.2,red\n2,32.3,79.19,-107.86,blue\n", {"white": "D65"}),
        ("color,term\nlab(53.24 80.09 67.2),red\nlab(32.3 79.19 -107.86),blue\n", {"white": "D65"}),
        ("R,B,term\n255,0,red\n0,255,blue\n", {"constants": {"green": 0}}),
        ("red,green,blue,ana\n255,0,0,red\n0,0,255,blue\n", {"layout": "speakers"}),
        ("hex,red,blue\n#ff0000,9,1\n#0000ff,0,10\n", {}),
        ("R,G,B,red,blue\n255,0,0,9,1\n0,0,255,0,10\n", {}),
    ],
)
def test_every_way_to_write_red_and_blue(text, settings):
    (language,) = read(text, kind="naming", **settings).content
    assert (language.terms, language.palette.white) == (("blue", "red"), "D65")
    assert language.palette.lab == pytest.approx(np.array([RED, BLUE]), abs=0.03)


def test_random_colors_read_the_same_in_every_notation():
    rgb = np.random.default_rng(0).integers(256, size=(200, 3))
    codes = tuple(f"#{r:02x}{g:02x}{b:02x}" for r, g, b in rgb)
    first = cx.Naming(pd.DataFrame({"hex": codes, "term": "x"})).palette
    light, a, b = first.under("D50").lab.T
    for frame, settings in (
        (pd.DataFrame(rgb, columns=list("RGB")), {}),
        (pd.DataFrame(rgb / 255, columns=list("rgb")), {}),
        (pd.DataFrame({"L": light, "a": a, "b": b}), {"white": "D50"}),
        (
            pd.DataFrame({"L": light, "C": np.hypot(a, b), "h": np.degrees(np.arctan2(b, a))}),
            {"white": "D50"},
        ),
    ):
        palette = cx.Naming(frame.assign(term="x"), **settings).palette
        assert palette.hex == codes
        assert palette.under("D65").lab == pytest.approx(first.lab, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("R,G,B,term\n1,0,0,red\n0,0,1,blue\n", {}, "to 255 or to 1. Set `rgb_scale`"),
        ("R,G,B,term\n100,0,0,red\n0,0,80,blue\n", {}, "to 255 or to 100"),
        ("R,G,B,term\n255,0,0,red\n0.2,0.1,0.9,blue\n", {}, "row 3: '0.2' starts a color from 0 to 1"),
        ("R,G,B,term\n1,-1,-1,red\n", {}, "row 2: '-1' is negative"),
        ('color,term\n"(200, 50, 50)",x\n', {}, "could be in any color space"),
        ('rgb,term\n"hsl(200, 50, 50)",x\n', {}, "no column for"),
        ("R,G,B,term\n256,0,0,red\n", {}, "'256' is above 255"),
        ("hex,term\nff0000,red\n00ff00,green\n8000,green\n", {}, "row 4: '8000' is not a hex color"),
        ("L,C,h,term\n" + "".join(f"50,30,{h}.1,x\n" for h in range(6)), {}, "as radians are"),
        ("L,C,h,term\n0.6,0.2,30,x\n0.7,0.1,250,y\n", {}, "as in Oklab"),
        ("L,a,b,white_point,term\n50,0,9,D65,x\n60,0,9,C,y\n", {}, "'C' is not the white point D65"),
        ("L,a,b,white_point,term\n50,0,9,F2,x\n", {}, "'F2' is not one of"),
        ("hex,term\n#ff0000,red\n", {"white": "D50"}, "white: this is for CIELAB"),
        ("hex,term\n#ff0000,red\n", {"notation": "lab"}, "CIELAB needs a column for each of L, a, b"),
        ("chip,x,term\nF17,3,red\n", {"columns": {"red": "x"}}, "columns.red: a color takes"),
        ("hue,term\n10,red\n", {"period": 360, "bin": 5}, "bin: this is for"),
        ("chip,hex,term\n1,#ff0000,red\n2,#ffff00,yellow\n", {}, "not those of the WCS chips"),
        (
            "chip,hex,term\n401,#ff0000,red\n402,#ffff00,yellow\n",
            {"notation": "chips"},
            "not a WCS chip number",
        ),
    ],
)
def test_what_is_in_doubt_is_refused(text, settings, cause):
    with pytest.raises(InputError, match=cause):
        read(text, kind="naming", **settings)


def test_a_white_point_is_never_taken_silently():
    text = "L,a,b,term\n50,20,9,x\n"
    for kind, white in (("naming", "D65"), ("points", "C")):
        assert f"taken to be under {white}" in notes(read(text, kind=kind))
        assert "taken to be under" not in notes(read(text, kind=kind, white="D50"))
    assert "taken to be under D65" in cx.Naming(pd.read_csv(io.StringIO(text))).import_notes[0]


def test_a_header_can_declare_the_white_point():
    assert palette_of("L* (D50),a*,b*,term\n50,20,9,x\n").white == "D50"
    assert palette_of("L,a,b,Illuminant,term\n50,20,9,c,x\n").white == "C"


def test_a_row_in_another_notation_is_counted():
    imported = read('color,term\n#f00,x\n#0f0,y\n"rgb(0,0,255)",z\n', kind="naming")
    assert left_out(imported) == {"color is not a hex code such as #1a80c0": 1}


def test_decimal_commas_beside_hex_codes():
    text = "hex;weight\n#008000;2 065,65\n#123456;1 167,38\n#00e100;406,15\n#d0a6e9;2 164,74\n"
    assert read(text, kind="points").content.weights.tolist() == [2065.65, 1167.38, 406.15, 2164.74]


def test_files_under_different_white_points_are_adapted():
    # The second is sRGB's red under D50, as CSS Color 4 gives it.
    imported = read("hex,term\n#0000ff,b\n", "L,a,b,term\n54.29,80.8,69.89,r\n", kind="naming", white="D50")
    assert imported.content[0].palette.lab == pytest.approx(np.array([BLUE, RED]), abs=0.05)
    assert "under D50 were adapted to D65" in notes(imported)


def test_chips_stay_chips_however_they_are_written():
    chosen = np.random.default_rng(1).permutation(330)[:120]
    table = cx.Palette.wcs().frame.iloc[chosen]
    under_d65 = cx.Palette.wcs().under("D65").frame.iloc[chosen]
    for frame, settings in (
        (table[["munsell"]], {}),
        (table[["hex"]], {}),
        (table[list("Lab")].round(2), {}),
        (under_d65[list("Lab")], {"white": "D65"}),
        (table, {}),
    ):
        (language,) = cx.Naming(frame.assign(term="x"), **settings).languages().values()
        assert language.palette is cx.Palette.wcs()
        assert language.data.answers.chip.tolist() == chosen.tolist()


def test_python_can_insist_on_the_chips():
    frame = pd.DataFrame({"munsell": ["5R 4/14", "5R 4/14", "5R 4/3"], "term": "x"})
    assert "set `space` to chips" in cx.Naming(frame).import_notes[0]
    naming = cx.Naming(frame, "chips")
    assert (naming.palette, len(naming)) == (cx.Palette.wcs(), 2)


def test_any_munsell_color():
    text = "munsell,term\n5R 4/14,red\n5R 4/3,brown\nN 5.5/,gray\n6.3BG 5.5/7,teal\n5Y 2/30,x\nsoil,x\n"
    imported = read(text, kind="naming")
    palette = imported.content[0].palette
    red, brown, gray, _ = palette.lab
    assert (palette.white, len(palette), sum(left_out(imported).values())) == ("C", 4, 2)
    assert red.tolist() == chips().lab[chips().munsell.index("5R 4/14")].tolist()
    assert brown[0] == pytest.approx(red[0]) and 0 < brown[1] < red[1] / 3
    assert gray == pytest.approx([56.7, 0, 0], abs=0.1)
    split = palette_of("hue,value,chroma,term\n5R,4,14,red\n5R,4,3,brown\nN,5.5,0,gray\n")
    assert split.lab.tolist() == palette.lab[:3].tolist()


def test_terms_that_look_like_coordinates_stay_terms():
    (language,) = read(
        "chip,R,G,B,L,A\nF17,0,9,1,0,0\nG2,8,0,0,1,1\n", kind="naming", layout="counts"
    ).content
    assert (language.terms, language.palette) == (("A", "B", "G", "L", "R"), cx.Palette.wcs())


def test_languages_share_one_palette_and_name_their_own_part():
    frame = pd.DataFrame(
        {"language": list("bbaa"), "hex": ["#ff0000", "#00ff00", "#0000ff", "#ff0000"], "term": list("wxyz")}
    )
    naming = cx.Naming(frame)
    first, second = naming.languages().values()
    assert naming.palette.hex == ("#0000ff", "#ff0000", "#00ff00") and first.palette is second.palette
    assert (first.named.tolist(), second.named.tolist()) == ([True, True, False], [False, True, True])
    assert naming[frame["language"] == "b"].palette.hex == ("#ff0000", "#00ff00")
    assert repr(naming).startswith("Naming on 3 colors: 4 rows, 2 languages")


def test_bins_keep_every_answer_and_move_no_color_far():
    lab = np.random.default_rng(2).uniform([0, -30, -30], [100, 30, 30], (3000, 3))
    frame = pd.DataFrame(lab, columns=list("Lab")).assign(term="x")
    assert "set `bin`" in cx.Naming(frame, white="D65").import_notes[0]
    naming = cx.Naming(frame, white="D65", bin=10)
    centers, report = naming.frame[list("Lab")].to_numpy(), naming.report.binned
    assert np.abs(centers - lab).max() <= 5 and not (centers % 10).any()
    assert (report.colors, report.bins) == (3000, len(np.unique(np.round(lab / 10), axis=0) + 0.0))
    assert report.mean_shift == pytest.approx(np.linalg.norm(centers - lab, axis=1).mean())
    assert len(naming.palette) == report.bins and "3,000 colors were put in" in naming.import_notes[0]


def test_points_take_any_notation_with_weights():
    points = read("hex,weight\n#ff0000,2\n#0000ff,0.5\n#ff0000,1\n", kind="points").content.palette
    assert (points.white, points.weights.tolist()) == ("D65", [2, 0.5, 1])
    assert points.lab == pytest.approx(np.array([RED, BLUE, RED]), abs=0.03)
    binned = read("L,a,b\n50,1,1\n51,-1,0\n70,0,0\n", kind="points", white="D50", bin=5).content
    assert (binned.lab.tolist(), binned.weights.tolist()) == ([[50, 0, 0], [70, 0, 0]], [2, 1])
    with pytest.raises(InputError, match="'-1' is negative"):
        read("hex,weight\n#ff0000,-1\n", kind="points")


def test_priors_take_any_notation():
    prior = read("R,G,B,count\n255,0,0,3\n0,0,255,1\n", kind="prior").content
    assert (prior.probability.tolist(), prior.palette.hex) == ([0.75, 0.25], ("#ff0000", "#0000ff"))
    on_chips = read(f"hex\n{chips().hex[4]}\n{chips().hex[9]}\n", kind="prior").content
    assert np.flatnonzero(on_chips.probability == 0.5).tolist() == [4, 9]
    with pytest.raises(InputError, match="#ff0000 has 2 probabilities"):
        read("hex,p\n#ff0000,1\n#F00,2\n", kind="prior")
    with pytest.raises(InputError, match="no column for 'probability'"):
        read("hex,salience\n#ff0000,1\n", kind="prior")


@pytest.mark.parametrize("kind", ["naming", "points", "prior"])
def test_storing_and_exporting_lose_nothing(kind):
    text = "L,C,h,term,weight\n50,30,10,x,1\n61.5,42,200,y,3\n"
    content = read(text, kind=kind, white="D50").content
    stored = [unpack(pack(each)) for each in content] if kind == "naming" else unpack(pack(content))
    table = exported_frame(stored)
    again = read(table.to_csv(index=False), kind=kind)
    assert table.equals(exported_frame(content)) and table.equals(exported_frame(again.content))
    assert (set(table["white_point"]), again.report.notes) == ({"D50"}, [])


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("L,a,b,term", "naming"),
        ("subject,hex,response", "naming"),
        ("hex", "points"),
        ("L,a,b", "points"),
        ("R,G,B,weight", "points"),
        ("hex,probability", "prior"),
        ("chip,weight", "prior"),
        ("subject,target,response,hex", "reconstruction"),
    ],
)
def test_the_likely_kind(header, kind):
    text = f"{header}\n{','.join('5' * len(header.split(',')))}\n"
    assert preview([as_file(text)], import_settings(kind="choices")).likely_kind == kind


def test_a_header_that_contradicts_the_white_point_is_refused():
    text = "L* (D50),a* (D50),b* (D50),term\n50,40,20,red\n50,0,-40,blue\n"
    assert read(text, kind="naming", white="D50").content[0].palette.white == "D50"
    with pytest.raises(InputError, match=r"this is D65.*'L\* \(D50\)'"):
        read(text, kind="naming", white="D65")


def test_points_name_the_numbers_that_might_have_been_weights():
    text = "id,hex,pixels\n" + "".join(f"{row},#{row}0a0b0,{row**2}\n" for row in range(6))
    imported = read(text, kind="points")
    assert imported.content.weights is None and "numbers in 'pixels' were" in imported.report.notes[0]
    assert read(text, kind="points", columns={"weight": "pixels"}).content.weights.sum() == 55


def test_a_mistyped_chip_does_not_move_a_language_off_the_chips():
    frame = pd.DataFrame({"munsell": chips().munsell, "term": "x"})
    frame.loc[5, "munsell"] = "2.5PB 6/9"
    usual, kept = cx.Naming(frame), cx.Naming(frame, "colors")
    assert usual.palette is cx.Palette.wcs() and len(usual) == 329
    assert kept.palette.grid is None and len(kept) == 330
    for naming in (usual, kept):
        assert "'2.5PB 6/9' in the data frame, row 7" in naming.import_notes[0]
