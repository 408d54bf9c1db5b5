"""Each app format's delivery is read by a program that Riffle does not use, which must get the very texts."""

import json
import re
import shutil
import subprocess

import openstep_plist
import pytest

from tests.integration.formats.test_contract import MARKUP, delivery
from tests.support.samples import sample

TEXTS = [*MARKUP, "Two\nlines,\n  a\ttab  and spaces", "no", "12", ":a", "?b", "= c", "a: b #c", "Plain é"]
JAVA = """class Read { public static void main(String[] names) throws Exception {
    var read = new java.util.Properties();
    read.load(new java.io.FileInputStream(names[0]));
    for (int n = 1; n <= read.size(); n++) System.out.write((read.get("k" + n) + "\\0").getBytes("UTF-8"));
    System.out.flush();
} }"""


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *arguments], check=True, capture_output=True, encoding="utf-8").stdout


def java(path):
    (program := path.with_name("Read.java")).write_text(JAVA)
    return run("java", program, path).split("\0")[:-1]


def ruby(path):
    script = "print JSON.generate(YAML.load_file(ARGV[0])['all'].values.map { |each| [*each][0] })"
    return json.loads(run("ruby", "-ryaml", "-rjson", "-e", script, path))


def node(path):
    script = "console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))))"
    read = json.loads(run("node", "-e", script, path))
    if path.suffix == ".xcstrings":
        return [each["localizations"]["de"]["stringUnit"]["value"] for each in list(read["strings"].values())[1:]]
    return [each["a"] if key[0] == "g" else each for key, each in read.items() if key[0] in "gk"]


def aapt2(path):
    (values := path.with_name("values-de")).mkdir()
    run("aapt2", "compile", shutil.copy(path, values / "strings.xml"), "-o", values)
    dump = run("aapt2", "dump", "apc", next(values.glob("*.flat")))
    found = re.findall(r'(?s)/k(\d+)\n *\(de\) (?:\(array\) size=2[^\[]*\[)?"(.*?)"(?:, @string/b\]| src=)', dump)
    return [text.replace("\n" + " " * 10, "\n") for _, text in sorted(found, key=lambda each: int(each[0]))]


def plist(path):
    return list(openstep_plist.loads("{" + path.read_text("utf-8") + "}").values())


@pytest.mark.parametrize(
    ("suffix", "reader"),
    [
        *[(".properties", java), (".yml", ruby), (".xml", aapt2), (".strings", plist)],
        *[(suffix, node) for suffix in (".json", ".arb", ".xcstrings")],
    ],
)
def test_another_reader_gets_the_same_texts(tmp_path, suffix, reader):
    assert reader(delivery(sample(tmp_path, suffix, ["Text."] * len(TEXTS)), TEXTS)) == TEXTS
