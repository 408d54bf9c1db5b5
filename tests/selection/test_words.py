import subprocess
import sys

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.selection import count_words, split_words
from riffle.selection.words import _MAYBE_UNSPACED, UNSPACED_LETTER, plain_words
from tests.selection.made_up import run, texts

UNSPACED = regex.compile(UNSPACED_LETTER, regex.V1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Save\tthe  file, now! ", "Save|the|file,|now!"),
        ("Größe\u00a0„ändern“ – jetzt", "Größe|„ändern“|–|jetzt"),
        ("안녕하세요 세계", "안녕하세요|세계"),
        ("नमस्ते दुनिया", "नमस्ते|दुनिया"),
        ("ሰላም ለዓለም", "ሰላም|ለዓለም"),
        ("well done 🎉🎉", "well|done|🎉🎉"),
        ("你好，世界。", "你|好，|世|界。"),
        ("「コーヒー」を飲む", "「コ|ー|ヒ|ー」|を|飲|む"),
        ("用iPhone 15拍照 — don't", "用|iPhone|15|拍|照|—|don't"),
        ("วันนี้ ดี", "วัน|นี้|ดี"),
        ("🎉กรุณาล้างมือ2ครั้ง (ด้วยสบู่)", "🎉กรุณา|ล้าง|มือ|2|ครั้ง|(ด้วย|สบู่)"),
        ("ខ្មែរ", "ខ្មែរ"),
        ("សូមលាងដៃរបស់អ្នក។", "សូម|លាងដៃ|របស់|អ្នក។"),
        ("ກະລຸນາລ້າງມືດ້ວຍສະບູ.", "ກະລຸນາ|ລ້າງມື|ດ້ວຍ|ສະບູ."),
        ("လက်ဆေးပါ။", "လက်ဆေး|ပါ။"),
        ("བཀྲ་ཤིས་བདེ་ལེགས།", "བཀྲ་|ཤིས་|བདེ་|ལེགས།"),
        ("𠮷野家", "𠮷|野|家"),
    ],
)
def test_words(text, expected):
    assert split_words(text) == expected.split("|")
    assert count_words(text) == expected.count("|") + 1


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(st.sampled_from("ab1 .,「。\n\x1c\u3000漢字かー々ก\u0e31ខ\u200b한é🎉") | st.characters()))
def test_splitting_loses_only_whitespace_and_leaves_spaced_runs_whole(text):
    words = split_words(text)
    assert "".join(words) == "".join(text.split())
    assert words == [word for run in text.split() for word in (split_words(run) if UNSPACED.search(run) else [run])]
    assert all(len(regex.findall(r"[漢字かー々]", word)) <= 1 for word in words)


def test_the_quick_check_misses_no_unspaced_letter():
    letters = UNSPACED.findall("".join(map(chr, range(0x110000))))
    assert len(letters) > 90_000
    assert [letter for letter in letters if not _MAYBE_UNSPACED.match(letter)] == []


def test_plain_words_drop_case_and_punctuation_but_keep_vowel_signs():
    assert plain_words("Don't STOP, नमस्ते!") == ["dont", "stop", "नमस्ते"]
    assert plain_words("བཀྲ་ཤིས།") == ["བཀྲ", "ཤིས"]


def test_spaced_text_and_chinese_do_not_load_the_dictionaries():
    code = "import sys, riffle.selection as s; s.count_words('Größe 你好'); sys.exit('icu4py' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_text_without_spaces_is_budgeted_and_ranked_by_its_letters():
    pool = ["你好", "今天天气很好", "我们去图书馆学习吧"]
    assert texts(run("longest", pool, words=8), pool) == ["今天天气很好", "你好"]
    assert texts(run("ngram-coverage", pool, count=1, labeled=["你好吗", "去图书馆"], match_lengths=False), pool) == [
        "今天天气很好"
    ]
