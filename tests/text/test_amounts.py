from decimal import Decimal

import pytest

from chiasm.text.amounts import amounts_in


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "No digits", {}),
        ("en", "1,000.5 or 1.000", {"1,000.5": "1000.5", "1.000": "1 1000"}),
        ("de", "1.234.567,8 und 0,500", {"1.234.567,8": "1234567.8", "0,500": "0.5"}),
        ("fr", "12\u202f000,5 et 1 000", {"12\u202f000,5": "12000.5", "1 000": "1000"}),
        ("de-CH", "1'000", {"1'000": "1000"}),
        ("en", "640 480", {"640 480": "640480 640 480"}),
        ("en", "by .5", {"5": "5 0.5"}),
        ("en", "2.10.8", {"2": "2", "10": "10", "8": "8"}),
        ("ar", "١٢٫٥، ٣ ملايين", {"١٢٫٥": "12.5", "٣ ملايين": "3e6"}),
        ("hi", "१,००,००० या 2 करोड़", {"१,००,०००": "1e5", "2 करोड़": "2e7"}),
        ("en", "2 lakh 50 thousand", {"2 lakh 50 thousand": "250000"}),
        ("en", "$6 million, 2bn", {"6 million": "6e6", "2bn": "2 2e9"}),
        ("en", "4K and 5 MB", {"4K": "4 4000", "5": "5"}),
        ("en", "3 to 5 billion", {"3": "3 3e9", "5 billion": "5e9"}),
        ("de", "1 Billion, 1,5 Mio. Euro", {"1 Billion": "1e12", "1,5 Mio": "1.5e6"}),
        ("es", "3 mil millones", {"3 mil millones": "3e9"}),
        ("pl", "z 5 milionami", {"5 milionami": "5 5e6"}),
        ("sw", "watu milioni 6", {"6": "6 6e6"}),
        (None, "6 Millionen", {"6 Millionen": "6 6e6"}),
        ("src", "6 million", {"6 million": "6e6"}),
        ("zh", "600万元和1.2亿", {"600万": "6e6", "1.2亿": "1.2e8"}),
        ("zh", "600多万，5千克", {"600多万": "6e6", "5千": "5 5000"}),
        ("ja", "３万５０００円", {"３万５０００": "35000"}),
        ("ja", "1億2000万と3千5百万", {"1億2000万": "1.2e8", "3千5百万": "3.5e7"}),
        ("ja", "1億3千5百万", {"1億3千5百万": "1.35e8"}),
        ("ko", "1억 2천만 원, 3만 5000원", {"1억 2천만": "1.2e8", "3만 5000": "35000"}),
        ("en", "7万 yuan", {"7万": "7e4"}),
    ],
)
def test_an_amount_has_each_plausible_value(language, text, expected):
    found = {text[slice(*own.span)]: own.values for own in amounts_in(text, language)}
    assert found == {key: set(map(Decimal, values.split())) for key, values in expected.items()}
