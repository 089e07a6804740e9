import pytest

import chiasm

CHINESE = [
    ("成本是3万元。", "The cost is 30 thousand yuan."),
    ("收入是200万元。", "The income is 2 million yuan."),
    ("成本是5元。", "The cost is 5 yuan."),
    ("收入是8元。", "The income is 8 yuan."),
    ("成本", "cost"),
    ("收入", "income"),
]


@pytest.fixture(scope="module", params=[{}, {"source_lang": "zh", "target_lang": "en"}])
def chinese(request, tmp_path_factory):
    return chiasm.train(CHINESE, tmp_path_factory.mktemp("zh") / "m", tune=False, **request.param)


@pytest.mark.parametrize(
    ("source", "amounts"),
    [
        ("成本是7万元。", ["70 thousand", "70,000"]),
        ("收入是600万元。", ["6 million"]),
        ("收入是1.2亿元。", ["120 million"]),
        ("成本是3万5000元。", ["35 thousand", "35,000"]),
        ("收入是1234567万元。", ["12,345,670,000"]),
        ("收入是200万元。", ["2 million"]),
    ],
)
def test_an_amount_keeps_its_value(chinese, source, amounts):
    text = chinese.translate(source).text
    assert any(text.endswith(f" is {amount} yuan.") for amount in amounts), text


@pytest.mark.parametrize("amount", ["600多万", "3-5万"])
def test_a_rough_amount_stays_as_it_was_written(chinese, amount):
    assert amount in chinese.translate(f"收入是{amount}元。").text.replace(" ", "")


def test_an_amount_takes_the_targets_scale(tmp_path):
    pairs = [pair[::-1] for pair in CHINESE]
    translator = chiasm.train(pairs, tmp_path / "m", tune=False, source_lang="en", target_lang="zh")
    assert "650万" in translator.translate("The income is 6.5 million yuan.").text


def test_a_number_may_become_its_word(cli, write, tmp_path):
    source = write("a.de", "Wir wohnen im 2. Stock.\nWir arbeiten.\nWir wohnen.\nWir haben 3.\n")
    target = write("a.en", "We live on the second floor.\nWe work.\nWe live.\nWe have 3.\n")
    cli("train", source, target, "-o", tmp_path / "m")
    lines = write("in.txt", "Wir wohnen im 2. Stock.\nWir arbeiten im 2. Stock.\nWir haben 2.\n")
    assert cli("translate", tmp_path / "m", lines).out.splitlines() == [
        "We live on the second floor.",
        "We work on the second floor.",
        "We have 2.",
    ]
    assert "5" in chiasm.Translator(tmp_path / "m").translate("Wir wohnen im 5. Stock.").text
