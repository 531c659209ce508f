"""Commands for a plant: many recordings at once, and live signals."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ergoscope
from ergoscope.cli.assess import Coupling, FrameRate, Height, Load, ModelIn, PictureSize, TaskFile
from ergoscope.cli.console import say

app = Typer()

Mqtt = Annotated[
    str | None, Option(metavar="URL", help="A broker, such as mqtt://user@host:1883/prefix, or mqtts:// for TLS.")
]
Authority = Annotated[Path | None, Option(metavar="FILE", help="The certificate authority that signed the broker's.")]


@app.command()
def batch(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Of recordings.")],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT")],
    manifest: Annotated[
        Path | None, Option(metavar="FILE", help="The default is manifest.csv in FOLDER, if there is one.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler. The default is this computer.")
    ] = None,
    workers: Annotated[int | None, Option(metavar="N", min=1, help="Local processes.")] = None,
    video: Annotated[bool, Option(" /--no-video", show_default=False, help="Write no annotated videos.")] = True,
) -> None:
    """Make a study of every recording, and rank the jobs."""
    result = ergoscope.batch(**locals())
    say(f"{len(result['jobs'])} jobs: {output / 'index.html'}")
    if failed := [f"ergoscope: {one['file']}: {one['problem']}" for one in result["recordings"] if one["problem"]]:
        sys.exit("\n".join(failed))


@app.command()
def live(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A webcam's number, rtsp://..., mqtt://... or a file to replay.")
    ],
    model: ModelIn = None,
    task: TaskFile = None,
    load: Load = None,
    coupling: Coupling = None,
    height: Height = None,
    picture_size: PictureSize = None,
    frame_rate: FrameRate = None,
    wearables: Annotated[
        str | None, Option(metavar="URL", help="A broker with wearables' messages, beside a camera.")
    ] = None,
    jsonl: Annotated[
        bool, Option("--jsonl", help="Print each update. This is the default if there is no other output.")
    ] = False,
    mqtt: Mqtt = None,
    opcua: Annotated[int | None, Option(metavar="PORT", min=1, max=65535, help="Serve OPC UA.")] = None,
    modbus: Annotated[int | None, Option(metavar="PORT", min=1, max=65535, help="Serve Modbus TCP.")] = None,
    page: Annotated[int | None, Option(metavar="PORT", min=1, max=65535, help="Serve the station's page.")] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where the servers listen.")] = "127.0.0.1",
    ca: Authority = None,
    certificate: Annotated[Path | None, Option(metavar="FILE", help="OPC UA's, to encrypt its sessions.")] = None,
    key: Annotated[Path | None, Option(metavar="FILE", help="That certificate's private key.")] = None,
    record: Annotated[Path | None, Option(metavar="STUDY", help="Also record a study.")] = None,
    record_dataset: Annotated[
        Path | None, Option(metavar="DATASET", help="Also record camera and wearables, to label.")
    ] = None,
) -> None:
    """Give a live risk signal. It is advisory, not safety-rated."""
    ergoscope.live(**locals())


@app.command()
def node(
    model: Annotated[Path, Argument(metavar="MODEL", help="Trained with --method sparse-network.")],
    sensor: Annotated[str, Argument(metavar="SENSOR")],
    recording: Annotated[
        Path | None, Argument(metavar="[RECORDING]", help="The default is CSV on standard input.")
    ] = None,
    mqtt: Mqtt = None,
    ca: Authority = None,
) -> None:
    """Run one node of a sensor network."""
    ergoscope.node(**locals())
