"""Every option of a cURL command is honoured or refused, in whichever shell it was written."""

import pytest
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._features.connecting.curl import read_curl


def read(options):
    [request] = read_curl(f"curl https://a.example/chat {options}", "x")
    return request


@pytest.mark.parametrize(
    "option",
    [
        *("--connect-to ::b.example:", "--resolve a.example:443:10.0.0.1", "-x b.example", "-sx b.example"),
        *("--unix-socket s", "--interface eth1", "-6", "--socks5 b.example", "--request-target /other"),
        *("--digest -u a:b", "--aws-sigv4 aws", "-n", "-K more.txt", "-T body.json", "-I", "--http3-only"),
        *("--next", "--made-up"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused_by_name(option):
    with pytest.raises(
        bb.InputError, match=f"{option.split()[0].replace('-sx', '-x')} may change where or how"
    ):
        read(f"{option} -d q=hi")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-b cookies.txt", "from a file"),
        ("-H @headers.txt", "from a file"),
        ("--data-urlencode q@message.txt", "from a file"),
        ("-u ann", "NAME:PASSWORD"),
        ('-H "Authorization: Bearer $(cat token)"', "another command"),
        ("https://b.example", "two addresses"),
    ],
)
def test_what_stands_elsewhere_is_refused(options, message):
    with pytest.raises(bb.InputError, match=message):
        read(options)


def test_the_other_options_are_honoured():
    request = read(
        "-sSkLG --url-query 'a=b c' --data-urlencode 'q=d@e' -b s=1 -b t=2 -H 'X: 1' -H 'x: 2' -m5"
    )
    assert (request.method, request.url) == ("GET", "https://a.example/chat?a=b%20c&q=d%40e")
    assert (request.headers, request.insecure) == ({"Cookie": "s=1; t=2", "X": "1, 2"}, True)


@pytest.mark.parametrize(
    "command",
    [
        """curl.exe https://a.example `\n -H "X: $env:KEY" `\n -d '{"q": "it''s é"}'""",
        """PS C:\\work> curl.exe https://a.example -H "X: ${env:KEY}" -d "{`"q`": `"it's é`"}" """,
        """& curl.exe https://a.example -H "X: $env:KEY" -d '{\\"q\\": \\"it''s é\\"}'""",
        """curl https://a.example -H "X: $KEY" -d $'{"q": "it\\'s \\xc3\\xa9"}'""",
        """curl https://a.example -H "X: $KEY" -d $'{"q": "it\\047s \\303\\251"}'""",
        """curl https://a.example -H "X: $KEY" -d $'{"q": "it\\x27s \\xe9"}'""",
    ],
)
def test_each_shell_gives_the_same_request(command):
    [request] = read_curl(command, "x")
    assert (request.headers, request.fields) == ({"X": "${KEY}"}, {"q": "it's é"})


@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_any_text_survives_as_escaped_bytes(text):
    escaped = "".join(f"\\x{one:02x}" for one in f"q={text}".encode())
    assert read(f"--data-raw $'{escaped}'").body == f"q={text}"
