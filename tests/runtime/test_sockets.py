"""`std.net` against peers that misbehave. The server is Mew, and the peer a socket of the test's own."""

import contextlib
import os
import socket
import struct
import subprocess
import sys

import pytest

import mewc
from harness.platforms import TARGETS, THOROUGH_TARGETS
from harness.projects import ROOT, command_of

SERVER = """
use std.futures;
use std.net;

let listener = listen("localhost", 0).unwrap();
println($"{listener.port}");
while let .some(scene) = read_line() {
    let peer = listener.accept().wait().unwrap();
    match scene {
        "reset" => {
            let first = peer.read_line().wait();
            peer.write("go on\\n").wait().unwrap();
            print($"{first} {peer.read_line().wait()} ");
            println($"{peer.read_line().wait().is_err()} {peer.write("x").wait().is_err()}");
        }
        "endless" => println($"{peer.read_line().wait()} {peer.read_line().wait().is_err()}"),
        "flood" => {
            let (timer, bytes) = (delay(20), new u8[1]);
            while !timer.is_done() { assert(peer.read(bytes).wait().unwrap() == 1); }
            println("the timer had its turn");
        }
        "stall" => {
            let block = "x".repeat(1 << 20);
            let writes = (0..100).map(|n| peer.write(block)).to_array();
            println($"{timeout(20, peer.read_line()).wait()} {writes[99].wait()}");
        }
        _ => {
            for round in 0..200 {
                let attempt = connect(if round == 0 { "localhost" } else { "127.0.0.1" }, listener.port);
                if round % 2 == 0 { attempt.wait().unwrap().close(); } else { attempt.cancel(); }
                if let .some(other) = timeout(0, listener.accept()).wait() { other.unwrap().close(); }
                timeout(0, peer.read_line()).wait();
            }
            while let .some(other) = timeout(50, listener.accept()).wait() { other.unwrap().close(); }
            println("cancelled");
        }
    }
    peer.close();
}
"""
BROKEN_OFF = "err(cannot read from the connection: the other side has broken off the connection)"


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(self.said())

    def said(self):
        return self.process.stdout.readline().rstrip("\n")

    def scene(self, name):
        print(name, file=self.process.stdin, flush=True)
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)


@pytest.fixture(scope="module", params=TARGETS + THOROUGH_TARGETS)
def server(request, tmp_path_factory):
    command = command_of(SERVER, tmp_path_factory.mktemp("sockets"), request.param)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def send_until_closed(peer):
    with peer, contextlib.suppress(ConnectionError):
        for _ in range(10_000):
            peer.sendall(b"x" * 65536)


def test_a_reset_is_an_error_and_never_a_last_line(server):
    if os.name == "nt" and "mir" in server.process.args:
        pytest.skip("Wine shows Python's `recv` a reset as an ordinary end")
    with server.scene("reset") as peer:
        peer.sendall(b"whole\nhalf")
        assert peer.recv(6, socket.MSG_WAITALL) == b"go on\n"
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("hh" if os.name == "nt" else "ii", 1, 0))
    assert server.said() == f"ok(some(whole)) {BROKEN_OFF} true true"


def test_an_endless_line_is_an_error(server):
    send_until_closed(server.scene("endless"))
    assert server.said() == "err(cannot read from the connection: a line is longer than 65536 bytes) true"


def test_a_peer_that_never_pauses_does_not_starve_a_timer(server):
    send_until_closed(server.scene("flood"))
    assert server.said() == "the timer had its turn"


@pytest.mark.thorough
def test_writes_to_a_peer_that_has_stalled_do_not_pile_up(server):
    with server.scene("stall"):
        assert server.said() == "none err(cannot write to the connection: the other side is too far behind)"


@pytest.mark.skipif(sys.platform != "linux", reason="it counts descriptors in /proc")
def test_cancelling_leaks_no_socket(server):
    with server.scene("cancel"):
        assert server.said() == "cancelled"
    links = []
    for entry in os.scandir(f"/proc/{server.process.pid}/fd"):
        with contextlib.suppress(FileNotFoundError):
            links.append(os.readlink(entry))
    assert sum(link.startswith("socket:") for link in links) < 10


def test_the_chat_sample_sends_away_the_silent_and_the_endless(tmp_path):
    command = mewc.build(ROOT / "samples/chat", output=tmp_path).command()
    with subprocess.Popen([*command, "0", "1500"], stdout=subprocess.PIPE, text=True) as process:
        try:
            place = ("127.0.0.1", int(process.stdout.readline().rpartition(":")[2]))
            for sent, reason in [("", "you have been silent too long"), ("x" * 1001, "longer than 1000 bytes")]:
                with socket.create_connection(place, timeout=60) as guest, guest.makefile(encoding="utf-8") as heard:
                    guest.sendall(f"Zoë\r\nhello\n{sent}".encode())
                    *lines, goodbye = heard.read().splitlines()
                assert lines == ["* Your name?", "* Zoë has joined", "Zoë: hello"]
                assert goodbye.startswith("* Goodbye: ") and goodbye.endswith(reason)
        finally:
            process.kill()
