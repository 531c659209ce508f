"""MQTT: the signal going out, and wearables coming in. The client reconnects by itself."""

import json
import os
import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from ergoscope.data.errors import InputError
from ergoscope.data.extras import needs
from ergoscope.station.board import Update

PASSWORD_SETTING = "ERGOSCOPE_MQTT_PASSWORD"
MAX_MESSAGE_BYTES = 1_000_000


class Broker:
    """`address` is `mqtt[s]://[user[:password]@]host[:port][/prefix]`.

    The prefix of all topics defaults to `ergoscope`.
    """

    def __init__(self, address: str, authority: Path | None = None) -> None:
        library = needs("paho.mqtt.client", "plant")
        try:
            parts = urlsplit(address if "://" in address else f"mqtt://{address}")
            self._host, self._port = parts.hostname, parts.port or (8883 if parts.scheme == "mqtts" else 1883)
        except ValueError:
            self._host = None
        if not self._host or parts.scheme not in ("mqtt", "mqtts") or set(parts.path) & set("+#"):
            raise InputError("The MQTT address must look like mqtt://host:1883/prefix, or start with mqtts:// for TLS.")
        self.prefix, self.refusal = parts.path.strip("/") or "ergoscope", ""
        self._client = library.Client(library.CallbackAPIVersion.VERSION2)
        self._client.reconnect_delay_set(0.25, 2)
        self._client.on_connect = self._connected
        self._topics: list[str] = []
        if parts.username:
            self._client.username_pw_set(
                unquote(parts.username), unquote(parts.password or "") or os.environ.get(PASSWORD_SETTING)
            )
        if parts.scheme == "mqtts":
            self._client.tls_set_context(ssl.create_default_context(cafile=authority))

    def _connected(self, _client: object, _data: object, _flags: object, result: object, _properties: object) -> None:
        self.refusal = "" if result == 0 else str(result)
        for topic in self._topics:
            self._client.subscribe(topic)

    @property
    def connected(self) -> bool:
        return bool(self._client.is_connected())

    def listen(self, kind: str, hear: Callable[[str, bytes], None]) -> None:
        """Call `hear` with the sensor and the payload of each message on `<prefix>/<kind>/<sensor>`."""

        def on_message(_client: object, _data: object, message: Any) -> None:
            if len(message.payload) <= MAX_MESSAGE_BYTES:
                hear(message.topic.rpartition("/")[2], message.payload)

        self._topics.append(f"{self.prefix}/{kind}/+")
        self._client.message_callback_add(self._topics[-1], on_message)

    def connect(self, will: bool = False) -> None:
        """With `will`, the broker marks the signal invalid if this program dies."""
        if will:
            self._client.will_set(f"{self.prefix}/signal", json.dumps(Update(reason="stopped").as_dict()), retain=True)
        self._client.connect_async(self._host, self._port, keepalive=2)
        self._client.loop_start()

    def send(self, topic: str, payload: bytes | str, retain: bool = False) -> None:
        """Nothing is queued while the broker is away, and no more than one message while it is slow."""
        if self.connected:
            sent = self._client.publish(f"{self.prefix}/{topic}", payload, retain=retain)
            if sent.rc == 0:
                with suppress(RuntimeError):
                    sent.wait_for_publish(5)

    def send_update(self, update: Update) -> None:
        """Only an invalid signal is retained, so that a new subscriber never starts from an old reading."""
        self.send("signal", json.dumps(update.as_dict()), retain=not update.valid)

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()
