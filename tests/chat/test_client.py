import os
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from email.utils import formatdate

import httpx
import pytest

from chiasm.engines.chat.address import checked_url, is_on_this_machine, is_url
from chiasm.engines.chat.connection import Limits, Response
from chiasm.engines.chat.consent import ServerSource
from chiasm.engines.chat.engine import ChatEngine, find_server
from chiasm.engines.engine import Question, Reply
from chiasm.errors import ChiasmError, ServerError
from chiasm.execution.progress import shown_by

KEY = "sk-very-secret"


@pytest.fixture
def ask(server, limit):
    def replies(*questions, model="tiny", at=server):
        engine = ChatEngine(ServerSource(at.url, model, at.url), ("en", "pt-BR"))
        asked = [Question(own) if isinstance(own, str) else own for own in questions]
        return [reply for [reply] in engine.translate(asked)]

    return replies


def failing(status, message="no", **headers):
    return lambda request: request.send(status, {"error": {"message": message}}, **headers)


def test_the_last_message_is_the_source_as_typed_and_all_else_goes_before_it(server, ask):
    source = " _Open <b>%s</b>…\n"
    ask(Question(source, (("near", "perto"), ("far", "longe")), (("Open", "Abrir"),), "menu"))
    [body] = server.bodies
    instructions, *turns = body["messages"]
    assert [turn["content"] for turn in turns] == ["far", "longe", "near", "perto", source]
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * 2 + ["user"]
    for part in ("from English into Portuguese (Brazil)", "Open = Abrir", "menu"):
        assert part in instructions["content"]
    assert (body["model"], server.seen[0].path) == ("tiny", "/v1/chat/completions")
    assert "Authorization" not in server.seen[0].headers


def test_requests_go_several_at_a_time_and_no_more_from_many_threads(server, ask, limit):
    limit(requests=3)
    together, room, overfull = threading.Barrier(3, timeout=20), threading.Semaphore(3), []

    def answer(request):
        overfull.append(not room.acquire(blocking=False))
        together.wait()
        room.release()
        request.echo()

    server.usually = answer
    batches = [[f"a{n}", f"b{n}", f"c{n}"] for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda batch: ask(*batch), batches))
    assert found == [[Reply(source.upper()) for source in batch] for batch in batches]
    assert overfull == [False] * 12


def test_threads_with_one_question_pay_once(server, ask):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, "aaaa", "aaaa")) == [[Reply("A")] * 2] * 4
    assert len(server.seen) == 1


def test_the_bar_counts_what_has_to_be_asked(ask):
    totals, steps = [], []
    ask("a")
    with shown_by(lambda _, total: totals.append(total) or nullcontext(steps.append)):
        ask("a", "b", "c")
    assert (totals, steps) == ([2], [1, 1])


@pytest.mark.parametrize("status", [400, 401, 403, 404, 500])
def test_no_message_shows_the_key(server, ask, monkeypatch, caplog, status):
    monkeypatch.setenv("CHIASM_BASE_KEY", f"{KEY}\n")
    caplog.set_level("DEBUG")
    server.usually = failing(status, f"\x1b[2J{KEY} is wrong")
    with pytest.raises(ServerError, match=str(status)) as refusal:
        ask("a")
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(refusal.value) + caplog.text
    assert str(refusal.value).isprintable()
    assert ("CHIASM_BASE_KEY" in str(refusal.value)) == (status in (401, 403))
    assert len(server.seen) == (3 if status == 500 else 1)


def test_a_key_that_cannot_be_sent_is_refused_unseen(server, ask, monkeypatch):
    monkeypatch.setenv("CHIASM_BASE_KEY", f"{KEY}\nX: é")
    with pytest.raises(ChiasmError, match="CHIASM_BASE_KEY") as refusal:
        ask("a")
    assert KEY not in str(refusal.value)
    assert not server.seen


@pytest.mark.parametrize(
    "mishap",
    [
        failing(429),
        failing(500),
        failing(503, Retry_After="soon"),
        lambda request: request.send(200, {"error": {"code": 502, "message": "upstream"}}),
        lambda request: request.send(200, b'{"choi', Content_Length=99),
        lambda request: None,
    ],
)
def test_what_may_pass_is_tried_again(server, ask, mishap):
    server.script = [mishap, mishap]
    assert ask("a") == [Reply("A")]


def test_retry_after_is_waited_for(server, ask):
    server.script = [failing(429, Retry_After="0.2")]
    started = time.monotonic()
    assert ask("a") == [Reply("A")]
    assert time.monotonic() - started >= 0.2


def test_a_long_wait_is_left_to_the_user(server, ask):
    server.usually = failing(429, Retry_After=7200)
    with pytest.raises(ServerError, match="asks for a wait of 7,200 s"):
        ask("a")
    assert len(server.seen) == 1


def test_retry_after_may_be_a_date():
    headers = httpx.Headers({"Retry-After": formatdate(time.time() + 3600, usegmt=True)})
    assert Response(429, headers, b"").asked_wait() == pytest.approx(3600, abs=60)


def dripping(start):
    def drip(request):
        request.wfile.write(start)
        while not request.server.stopped.wait(0.01):
            request.wfile.write(b"a")

    return drip


@pytest.mark.parametrize(
    "stall",
    [
        lambda request: request.server.stopped.wait(),
        dripping(b"HTTP/1.0 200 OK\r\nX: "),
        dripping(b"HTTP/1.0 200 OK\r\n\r\n"),
    ],
)
def test_a_server_that_stalls_or_drips_is_given_up(server, ask, limit, stall):
    limit(seconds=0.1)
    server.usually = stall
    with pytest.raises(ServerError, match=r"no whole answer in 0\.1 s.*CHIASM_BASE_TIMEOUT"):
        ask("a")


def test_a_server_that_is_down_is_named(server, ask):
    server.stop()
    with pytest.raises(ServerError, match=f"{server.url} does not answer"):
        ask("a", "b")


@pytest.mark.parametrize("body", [b"<html>", b"[" * 100_000, {"choices": []}, {"choices": [1]}])
def test_another_kind_of_server_is_refused(server, ask, body):
    server.usually = lambda request: request.send(200, body)
    with pytest.raises(ServerError, match="not as a chat server"):
        ask("a")


@pytest.mark.parametrize("status", [302, 307, 308])
def test_nothing_follows_a_redirect(server, other, ask, monkeypatch, status):
    monkeypatch.setenv("CHIASM_BASE_KEY", KEY)
    server.usually = failing(status, Location=f"{other.url}/chat/completions")
    with pytest.raises(ServerError, match=f"redirects to {other.url}"):
        ask("a")
    assert not other.seen


def test_a_proxy_gets_nothing_that_is_meant_for_this_machine(other, ask, monkeypatch):
    for variable in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(variable, other.url.removesuffix("/v1"))
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    assert ask("a") == [Reply("A")]
    assert not other.seen


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (lambda request: request.say("Ab", "length"), Reply("Ab", is_cut=True)),
        (lambda request: request.say(None), Reply("")),
        (lambda request: request.say("a\ud800"), Reply("a?")),
        (lambda request: request.say([{"type": "text", "text": "A"}, {}]), Reply("A")),
        (lambda request: request.say("<think>\nHm.\n</think>\n\nA"), Reply("A")),
        (lambda request: request.say("Hm.</think>A"), Reply("A")),
        (lambda request: request.say("<think>Hm", "length"), Reply("", is_cut=True)),
        (lambda request: request.say("a" * (2 << 20)), Reply("", is_cut=True)),
        (failing(400, "exceeds the available context size"), Reply("", is_cut=True)),
    ],
)
def test_how_a_reply_is_read(server, ask, answer, reply):
    server.usually = answer
    assert ask("a") == [reply]


def test_a_source_may_speak_of_thoughts(server, ask):
    server.usually = lambda request: request.say("Use <think> e </think>")
    assert ask("Use <think> and </think>") == [Reply("Use <think> e </think>")]


def test_a_model_that_thinks_is_given_room_from_then_on(server, ask):
    server.script = [lambda request: request.say("", "length", reasoning_content="Hm")]
    assert ask("a") + ask("b") == [Reply("A"), Reply("B")]
    assert [body["max_tokens"] > 4000 for body in server.bodies] == [False, True, True]


def test_what_a_server_rejects_is_left_out_from_then_on(server, ask):
    server.script = [
        failing(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        failing(400, "'temperature' does not support 0 with this model."),
        failing(400, "System role not supported"),
    ]
    assert ask("a") + ask("b") == [Reply("A"), Reply("B")]
    *_, last = server.bodies
    assert len(server.bodies) == 5
    assert set(last) == {"model", "messages", "max_completion_tokens"}
    assert [message["role"] for message in last["messages"]] == ["user", "assistant", "user"]


def test_a_stopped_run_pays_for_nothing_twice_and_keeps_no_error(server, ask, limit, become):
    limit(requests=1)
    server.script = [server.usually, failing(401)]
    with pytest.raises(ServerError):
        ask("a", "b", "c")
    become("me")
    assert ask("a", "b", "c") == [Reply("A"), Reply("B"), Reply("C")]
    assert [body["messages"][-1]["content"] for body in server.bodies] == ["a", "b", "b", "c"]
    server.stop()
    assert ask("c") == [Reply("C")]


def test_the_cache_tells_servers_models_and_prompts_apart(server, other, ask):
    for _ in range(2):
        ask("a", Question("a", context="verb"), Question("a", terms=(("a", "b"),)))
        ask("a", model="large")
        ask("a", at=other)
    assert (len(server.seen), len(other.seen)) == (4, 1)


def test_the_cache_is_private_and_survives_damage(ask, become):
    ask("a")
    folder = become("me") / "cache" / "replies"
    paths = [folder, *sorted(folder.rglob("*"))]
    if os.name != "nt":  # which has no such modes
        assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o700, 0o600]
    paths[-1].write_text('["B')
    assert ask("a") == [Reply("A")]


def test_a_cache_that_cannot_be_written_warns_once(server, ask, write, caplog):
    write("me/cache", "in the way")
    assert ask("a", "b") == ask("a", "b")
    assert (len(server.seen), caplog.text.count("cannot be written")) == (2, 1)


def test_a_server_with_several_models_or_no_list_needs_a_name(server):
    assert find_server(server.url, None).model == "tiny"
    server.models = 200, {"data": [{"id": "small"}, {"id": "large"}]}
    with pytest.raises(ServerError, match="--base-model: small, large"):
        find_server(server.url, None)
    server.models = 404, {}
    with pytest.raises(ServerError, match="--base-model"):
        find_server(server.url, None)
    assert find_server(server.url, "large").model == "large"


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("CHIASM_BASE_REQUESTS", "16")
    assert Limits.chosen() == Limits(requests=16)
    monkeypatch.setenv("CHIASM_BASE_TIMEOUT", "0")
    with pytest.raises(ChiasmError, match="CHIASM_BASE_TIMEOUT"):
        Limits.chosen()


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/chat/completions"])
def test_a_url_may_be_spelled_as_servers_print_it(path):
    assert checked_url(f"HTTP://LocalHost:8080{path}") == "http://localhost:8080/v1"


@pytest.mark.parametrize("url", ["localhost:8080/v1", "ftp://a/v1", "http:/a", "http://a:b/v1"])
def test_a_slip_in_a_url_is_not_taken_for_a_folder(url):
    assert is_url(url)
    with pytest.raises(ChiasmError, match="Give one such as"):
        checked_url(url)


def test_folders_and_hub_names_are_no_urls():
    assert not any(map(is_url, ["C:/engines/a", "google-t5/t5-small@refs/pr/1", "./a:1", "a"]))


def test_which_hosts_are_this_machine():
    own = ["localhost", "a.localhost.", "127.0.0.2", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
    assert all(is_on_this_machine(f"http://{host}:1/v1") for host in own)
    assert not is_on_this_machine("http://localhost.example/v1")
