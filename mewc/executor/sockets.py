"""The intrinsics for TCP and for waiting on it. A socket is watched from a call that must wait until its ticket."""

from __future__ import annotations

import collections
import contextlib
import errno
import os
import selectors
import socket
from collections.abc import Callable

from mewc.executor.files import UNKNOWN_HOST
from mewc.executor.system import System

_FAILED = -1
_MUST_WAIT = -2
_LARGEST_TRANSFER = 1 << 16


class Events:
    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()
        self.posted: collections.deque[int] = collections.deque()
        self.bell, self.rope = socket.socketpair()
        self.rope.setblocking(False)
        self.selector.register(self.bell, selectors.EVENT_READ)

    def post(self, ticket: int) -> None:
        self.posted.append(ticket)
        with contextlib.suppress(OSError):  # It has been rung often enough, or the program is over.
            self.rope.send(b"!")

    def collect(self, seconds: float | None) -> None:
        for key, _ in self.selector.select(seconds):
            if key.data is None:
                self.bell.recv(4096)
            else:
                key.data.forget()
                self.posted.append(key.data.ticket)

    def close(self) -> None:
        for part in (self.rope, self.bell, self.selector):
            part.close()


class Socket:
    def __init__(self, inner: socket.socket, events: Events, ticket: int) -> None:
        self.inner = inner
        self.events = events
        self.ticket = ticket
        self.wanted = 0

    def want(self, event: int) -> None:
        wanted = self.wanted | event
        self.forget()
        self.events.selector.register(self.inner, wanted, self)
        self.wanted = wanted

    def forget(self) -> None:
        if self.wanted:
            self.events.selector.unregister(self.inner)
            self.wanted = 0

    def close(self) -> None:
        self.inner.close()


class Sockets:
    """Each public method, but for `close_all`, is the intrinsic of that name."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._open: set[Socket | Events] = set()

    def close_all(self) -> None:
        for each in list(self._open):
            each.close()

    def events_new(self) -> Events | None:
        events = self._system.attempt(Events, None)
        if events is not None:
            self._open.add(events)
        return events

    def events_wait(self, events: Events, ms: int, tickets: list[int]) -> int:
        if ms != 0:
            self._system.flush()
        events.collect(0 if events.posted else None if ms < 0 else ms / 1000)
        count = min(len(tickets), len(events.posted))
        tickets[:count] = [events.posted.popleft() for _ in range(count)]
        return count

    def events_post(self, events: Events, ticket: int) -> None:
        events.post(ticket)

    def host_addresses(self, host: str) -> list[str] | None:
        def look_up() -> list[str]:
            try:
                return [str(found[4][0]) for found in socket.getaddrinfo(host.encode(), 0, type=socket.SOCK_STREAM)]
            except socket.gaierror:
                raise OSError(UNKNOWN_HOST, host) from None

        return self._system.attempt(look_up, None)

    def _adopt(self, inner: socket.socket, events: Events, ticket: int) -> Socket:
        inner.setblocking(False)
        with contextlib.suppress(OSError):  # The first read or write says what is wrong.
            inner.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._open.add(adopted := Socket(inner, events, ticket))
        return adopted

    def socket_open(self, address: str, port: int, listens: bool, events: Events, ticket: int) -> Socket | None:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET

        def listen() -> Socket:
            return self._adopt(socket.create_server((address, port), family=family, backlog=65535), events, ticket)

        def connect() -> Socket:
            opened = self._adopt(socket.socket(family), events, ticket)
            try:
                with contextlib.suppress(BlockingIOError):
                    opened.inner.connect((address, port))
            except OSError:
                self.socket_close(opened)
                raise
            return opened

        return self._system.attempt(listen if listens else connect, None)

    def socket_port(self, listener: Socket) -> int:
        return int(listener.inner.getsockname()[1])

    def _try(self, own: Socket, event: int, action: Callable[[], int]) -> int:
        def call() -> int:
            try:
                return action()
            except BlockingIOError:
                own.want(event)
                return _MUST_WAIT
            except BrokenPipeError as error:
                raise OSError(errno.ECONNRESET, error.strerror) from None

        return self._system.attempt(call, _FAILED)

    def socket_connected(self, own: Socket) -> int:
        def check() -> int:
            with selectors.DefaultSelector() as selector:
                selector.register(own.inner, selectors.EVENT_WRITE)
                if not selector.select(0):
                    raise BlockingIOError
            if error := own.inner.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                raise OSError(error, os.strerror(error))
            return 0

        return self._try(own, selectors.EVENT_WRITE, check)

    def socket_accept(self, listener: Socket, events: Events, ticket: int) -> Socket | None:
        def accept() -> Socket | None:
            while True:
                try:
                    return self._adopt(listener.inner.accept()[0], events, ticket)
                except BlockingIOError:
                    listener.want(selectors.EVENT_READ)
                    return None
                except (ConnectionAbortedError, ConnectionResetError):
                    continue

        return self._system.attempt(accept, None)

    def socket_receive(self, own: Socket, data: list[int], start: int, count: int) -> int:
        def receive() -> int:
            received = own.inner.recv(min(count, _LARGEST_TRANSFER))
            data[start : start + len(received)] = received
            return len(received)

        return self._try(own, selectors.EVENT_READ, receive)

    def socket_send(self, own: Socket, data: list[int], start: int, count: int) -> int:
        piece = bytes(data[start : start + min(count, _LARGEST_TRANSFER)])
        return self._try(own, selectors.EVENT_WRITE, lambda: own.inner.send(piece))

    def socket_close(self, own: Socket) -> None:
        own.forget()
        own.close()
        self._open.discard(own)
