"""Read-only Modbus TCP and OPC UA servers. Their maps are in docs/live.md."""

import asyncio
import hmac
import logging
import os
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from ergoscope.data.errors import InputError
from ergoscope.data.extras import needs
from ergoscope.station.board import Board, Update

REGISTERS = (
    *("valid", "heartbeat", "reba", "level_code", "risk_class_code", "risk_source_code", "activity_code", "confidence"),
    *("alert_code", "next_activity_code", "next_reba", "reason_code", "time_high", "time_low"),
)
OPCUA_NAMESPACE, OPCUA_USER, OPCUA_PASSWORD_SETTING = "urn:ergoscope", "ergoscope", "ERGOSCOPE_OPCUA_PASSWORD"
_READS = (3, 4)


def registers(update: Update) -> list[int]:
    """Confidence is in percent, and the time in tenths of a second over two registers. The heartbeat wraps."""
    high, low = divmod(round(10 * update.time_s), 2**16)
    values = update.as_dict() | {"confidence": 100 * (update.confidence or 0), "time_high": high, "time_low": low}
    return [round(values[name] or 0) % 2**16 for name in REGISTERS]


class Servers:
    """They run on an event loop in a thread of their own."""

    def __init__(self, board: Board, host: str) -> None:
        self._board, self._host, self._loop = board, host, asyncio.new_event_loop()
        self._stops: list[Any] = []
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        for name in ("asyncua", "pymodbus"):
            logging.getLogger(name).setLevel(logging.CRITICAL)

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    def _serve(self, work: Coroutine[Any, Any, None], port: int) -> None:
        try:
            self._run(work)
        except (OSError, RuntimeError) as error:
            raise InputError(f"Port {port} on {self._host} cannot be served ({error}). Choose another.") from None

    def modbus(self, port: int) -> None:
        server, simulator, constants = (
            needs(f"pymodbus.{name}", "plant") for name in ("server", "simulator", "constants")
        )

        async def answer(
            function: int, _start: int, _address: int, _count: int, memory: list[int], _written: object
        ) -> Any:
            memory[: len(REGISTERS)] = registers(self._board.current)
            return None if function in _READS else constants.ExcCodes.ILLEGAL_FUNCTION

        async def start() -> None:
            block = simulator.SimData(0, len(REGISTERS), datatype=simulator.DataType.REGISTERS, readonly=True)
            running = server.ModbusTcpServer(simulator.SimDevice(0, [block], action=answer), address=(self._host, port))
            await running.serve_forever(background=True)
            self._stops.append(running.shutdown)

        self._serve(start(), port)

    def opcua(self, port: int, certificate: Path | None, key: Path | None) -> None:
        """With a certificate and key, only signed and encrypted sessions are served. A password needs them."""
        library, roles = needs("asyncua", "plant"), needs("asyncua.crypto.permission_rules", "plant")
        ua, password = library.ua, os.environ.get(OPCUA_PASSWORD_SETTING)
        if bool(certificate) != bool(key) or (password and not certificate):
            raise InputError(
                "OPC UA needs both --certificate and --key, without which a password would travel in the clear."
            )
        kinds = {
            bool: ua.VariantType.Boolean,
            int: ua.VariantType.UInt32,
            float: ua.VariantType.Double,
            str: ua.VariantType.String,
        }
        blank = Update().as_dict() | dict.fromkeys(("confidence", "next_reba", "frame_unix_s"), 0.0) | {"reba": 0}
        types = {name: str if value is None else type(value) for name, value in blank.items()}
        nodes: dict[str, Any] = {}

        class Users:
            """Everyone who gets in may only read. The library's own manager would let a user named admin write."""

            def get_user(
                self, _server: object, username: str | None = None, password_given: str | None = None, **given: Any
            ) -> Any:
                offered = (password_given or given.get("password") or "").encode()
                allowed = not password or (username == OPCUA_USER and hmac.compare_digest(offered, password.encode()))
                return roles.User(role=roles.UserRole.User) if allowed else None

        async def write(update: Update) -> None:
            values = update.as_dict()
            # A client may read between two writes, so `valid` goes false first and true last.
            for name in sorted(nodes, key=lambda name: (name == "valid") == update.valid):
                value = ua.Variant(types[name](values[name] or types[name]()), kinds[types[name]])
                await server.write_attribute_value(nodes[name].nodeid, ua.DataValue(value))

        async def start() -> None:
            await server.init()
            server.set_endpoint(f"opc.tcp://{self._host}:{port}/")
            server.set_server_name("Ergoscope")
            server.set_security_policy(
                [
                    ua.SecurityPolicyType.Basic256Sha256_SignAndEncrypt
                    if certificate
                    else ua.SecurityPolicyType.NoSecurity
                ]
            )
            if certificate:
                await server.load_certificate(str(certificate))
                await server.load_private_key(str(key))
            space = await server.register_namespace(OPCUA_NAMESPACE)
            folder = await server.nodes.objects.add_object(ua.NodeId("Ergoscope", space), f"{space}:Ergoscope")
            for name, kind in types.items():
                nodes[name] = await folder.add_variable(ua.NodeId(name, space), f"{space}:{name}", kind(), kinds[kind])
            await server.start()
            self._stops.append(server.stop)

        server = library.Server(user_manager=Users())
        self._serve(start(), port)
        self._board.subscribe(lambda update: self._run(write(update)))

    def close(self) -> None:
        for stop in self._stops:
            self._run(stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
