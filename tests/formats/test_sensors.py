import contextlib
import gzip
import zipfile

import numpy as np
import polars as pl
import pytest
from scipy.io import savemat
from scipy.spatial.transform import Rotation

import ergoscope
from ergoscope.formats.imu.reader import read_sensors

TURN = Rotation.from_euler("xyz", [20, -30, 70], degrees=True)
ACC, GYRO, QUAT = TURN.inv().apply([0, 0, 9.80665]), np.array([0.1, -0.2, 0.3]), TURN.as_quat()[[3, 0, 1, 2]]
G, DEGREES, EULER = ACC / 9.80665, np.degrees(GYRO), np.array([20, -30, 70])


def table(header, clock, *values, separator=","):
    """Fifty rows at 50 Hz. `clock` gives the leading cells of the row at a time."""
    rows = (
        separator.join(map(str, [*np.atleast_1d(clock(n / 50)), *np.concatenate(values).round(6)])) for n in range(50)
    )
    return "\n".join([header, *rows]) + "\n"


def unix(scale):
    return lambda at: round((1_700_000_000 + at) * scale)


def logger(at):
    return np.array([unix(1e9)(at), at], object)


EXPORTS = {
    "plain": {
        "a.csv": table(
            "Time_s;acc_x_g;acc_y_g;acc_z_g;gyro_x_dps;gyro_y_dps;gyro_z_dps", float, G, DEGREES, separator=";"
        ).replace(".", ",")
    },
    "myo": {
        "accelerometer-1.csv": table("timestamp,x,y,z", unix(1e6), G),
        "gyro-1.csv": table("timestamp,x,y,z", unix(1e6), DEGREES),
        "orientationEuler-1.csv": table("timestamp,roll,pitch,yaw", unix(1e6), np.radians(EULER)),
    },
    "dot": {
        "Arm_20240101_101010_1.csv": table(
            (
                "sep=,\nDeviceTag:,a\n\nPacketCounter,SampleTimeFine,Eule"
                "r_X,Euler_Y,Euler_Z,Acc_X,Acc_Y,Acc_Z,Gyr_X,Gyr_Y,Gyr_Z"
            ),
            lambda at: [1, (2**32 - 500_000 + round(at * 1e6)) % 2**32],
            EULER,
            ACC,
            DEGREES,
        )
    },
    "mt manager": {
        "a.txt": table(
            "// Update Rate: 50.0Hz\nPacketCounter\tAcc_X\tAcc_Y\tAcc_Z\tGyr_X\tGyr_Y\tGyr_Z\t"
            + "\t".join(f"Mat[{r}][{c}]" for c in "123" for r in "123"),
            lambda at: (65_520 + round(at * 50)) % 65_536,
            ACC,
            GYRO,
            TURN.as_matrix().T.ravel(),
            separator="\t",
        )
    },
    "ngimu": {
        "sensors.csv": table(
            "Time (s),"
            + ",".join(
                f"{kind} {a} ({unit})" for kind, unit in (("Gyroscope", "deg/s"), ("Accelerometer", "g")) for a in "XYZ"
            ),
            float,
            DEGREES,
            G,
        ),
        "quaternion.csv": table("Time (s),W,X,Y,Z", float, QUAT * [1, -1, -1, -1]),
    },
    "x-imu3": {
        "Inertial.csv": table(
            "Timestamp (us),"
            + ",".join(
                f"{kind} {a} ({unit})" for kind, unit in (("Gyroscope", "deg/s"), ("Accelerometer", "g")) for a in "XYZ"
            ),
            lambda at: round(at * 1e6),
            DEGREES,
            G,
        ),
        "RotationMatrix.csv": table(
            "Timestamp (us)," + ",".join(f"{r}{c} Element" for r in "XYZ" for c in "XYZ"),
            lambda at: round(at * 1e6),
            TURN.as_matrix().ravel(),
        ),
    },
    "android": {
        "TotalAcceleration.csv": table("time,seconds_elapsed,z,y,x", logger, ACC[::-1]),
        "Accelerometer.csv": table("time,seconds_elapsed,z,y,x", logger, np.zeros(3)),
        "Gyroscope.csv": table("time,seconds_elapsed,z,y,x", logger, GYRO[::-1]),
    },
    "iphone": {
        "Metadata.csv": "version,platform,standardisation\n3,ios,false\n",
        "Gravity.csv": table("time,seconds_elapsed,z,y,x", logger, -ACC[::-1]),
        "Accelerometer.csv": table("time,seconds_elapsed,z,y,x", logger, np.zeros(3)),
        "Gyroscope.csv": table("time,seconds_elapsed,z,y,x", logger, GYRO[::-1]),
    },
    "phyphox": {
        "Accelerometer.csv": table('"Time (s)","X (m/s^2)","Y (m/s^2)","Z (m/s^2)"', float, ACC),
        "Gyroscope.csv": table('"Time (s)",' + ",".join(f'"Gyroscope {a} (rad/s)"' for a in "xyz"), float, GYRO),
    },
}


@pytest.mark.parametrize("device", EXPORTS)
@pytest.mark.parametrize("zipped", [False, True])
def test_every_export_gives_the_same_signals(tmp_path, device, zipped):
    with zipfile.ZipFile(tmp_path / "take.zip", "w") as archive:
        for name, text in EXPORTS[device].items():
            archive.writestr(name, text)
        archive.extractall(tmp_path / "take")
    found = pl.read_parquet(ergoscope.convert(tmp_path / ("take.zip" if zipped else "take"), tmp_path / "out.parquet"))
    assert found["time_s"].to_numpy() == pytest.approx(np.arange(50) / 50, abs=1e-4)
    assert found.select("^acc_.$", "^gyro_.$").row(7) == pytest.approx([*ACC, *GYRO], abs=1e-3)
    if device not in ("plain", "android", "iphone", "phyphox"):
        assert abs(np.dot(found.select("^quat_.$").row(7), QUAT)) == pytest.approx(1, abs=1e-4)


def read(tmp_path, times, name="a.csv"):
    (tmp_path / name).write_text("time_s,gyro_x,gyro_y,gyro_z\n" + "".join(f"{at},{at},0,0\n" for at in times))
    return read_sensors([tmp_path / name])


def test_disorder_is_sorted_and_gaps_stay_gaps(tmp_path):
    assert read(tmp_path, [0, 0.2, 0.1, 0.3, 0.3, 99, 0.4, 0.5, 9, 9.1]).time_s == pytest.approx(
        [0, 0.1, 0.2, 0.3, 0.4, 0.5, 9, 9.1]
    )
    with pytest.raises(ergoscope.InputError, match=r"row 6 goes 5\.3 s back"):
        read(tmp_path, [5, 5.1, 5.2, 5.3, 0, 0.1, 0.2])


def test_acceleration_in_g_without_its_unit_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(table("time_s,acc_x,acc_y,acc_z", float, G))
    with pytest.raises(ergoscope.InputError, match="acc_x_g"):
        read_sensors([tmp_path / "a.csv"])


def test_archives_cannot_expand_without_bound(tmp_path):
    text = "time_s,gyro_x,gyro_y,gyro_z\n" + "0,0,0,0\n" * 3_000_000
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", text)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    for name in ("a.zip", "a.csv.gz"):
        with pytest.raises(ergoscope.InputError, match="limit"):
            read_sensors([tmp_path / name])


def test_damage_gives_signals_or_a_message(tmp_path):
    rng, whole = np.random.default_rng(0), 0
    for _ in range(200):
        name, text = next(iter(EXPORTS[rng.choice(["plain", "dot", "mt manager", "myo"])].items()))
        at = rng.integers(len(text) // rng.choice([1, 10]))
        (tmp_path / name).write_text(
            text[:at] + rng.choice(["", "\n", ",", ";", '"', "e99", "x", "\0"]) + text[at + rng.choice([1, 9, 9999]) :]
        )
        with contextlib.suppress(ergoscope.InputError):
            whole += len(read_sensors([tmp_path / name])) > 0
    assert 0 < whole < 200


def test_made_up_pamap2_and_ward_files(tmp_path):
    rng = np.random.default_rng(0)
    for subject in (101, 105, 106):
        rows = rng.normal(0, 0.1, (3000, 54))
        rows[:, 0], rows[:, 1] = 8 + np.arange(3000) / 100, np.repeat([1, 0, 4], 1000)
        rows[2000:, 4] += 5 * np.sin(np.arange(1000) / 10)
        np.savetxt(tmp_path / f"subject{subject}.dat", rows, "%.3f")
    scores = ergoscope.evaluate(tmp_path, split="pamap2", method="svm")
    assert (scores["classes"], scores["folds"][0]["name"], scores["accuracy"] > 90) == (
        ["lying", "walking"],
        "subject106",
        True,
    )
    readings = np.empty(5, object)
    readings[:] = [np.r_[np.ones((9, 5)), np.full((1, 5), np.inf)] for _ in range(5)]
    savemat(tmp_path / "m3t1.mat", {"wearableData": {"Reading": readings}})
    assert np.isnan(read_sensors([tmp_path / "m3t1.mat"]).values).sum(1).tolist() == [0] * 9 + [25]


@pytest.mark.parametrize(
    ("name", "kinds", "length_s"),
    [
        ("myo", "acc gyro quat", 42),
        ("sensor_logger/iphone_2021", "gyro quat", 10),
        ("sensor_logger/watch_2024", "acc gyro quat", 29.5),
        ("phyphox", "linear_acc", 30.2),
        ("shimmer", "acc gyro", 29.4),
        ("xio_ximu3", "acc gyro quat", 10),
        ("metawear", "acc gyro", 16.5),
        ("xsens_mt_manager", "acc gyro quat", 19),
        ("xsens_dot", "linear_acc quat", 6.4),
    ],
)
def test_real_exports(shared, name, kinds, length_s):
    signals = read_sensors([shared / "data/imu_exports" / name])
    assert {column.rpartition(".")[2][:-2] for column in signals.names} == set(kinds.split())
    assert signals.time_s[-1] == pytest.approx(length_s, abs=0.1)
    if (acc := signals.signal(signals.sensors[0], "acc")) is not None:
        assert np.nanmedian(np.linalg.norm(acc, axis=1)) == pytest.approx(9.8, abs=1)
