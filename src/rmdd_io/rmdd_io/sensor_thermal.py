"""Face temperatures from a Melexis thermal array on an I²C bus."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from smbus2 import i2c_msg

from rmdd_io.sensor_channels import FACE_TEMP_MAX, FACE_TEMP_MIN

_SKIN_C = (27.0, 41.0)
_FACE_SPAN_C = 6.0  # cooler pixels are hair, clothes, or partly background
_MIN_PIXELS = 4
_KELVIN = 273.15
_SKIN_EMISSIVITY = 0.98


def face_temperatures(pixels_c: NDArray[np.float64]) -> dict[str, float]:
    """The coolest and warmest skin in view, or nothing when no face is there."""
    skin = pixels_c[(pixels_c >= _SKIN_C[0]) & (pixels_c <= _SKIN_C[1])]
    face = skin[skin >= skin.max(initial=0.0) - _FACE_SPAN_C]
    if len(face) < _MIN_PIXELS:
        return {}
    return {FACE_TEMP_MIN: float(face.min()), FACE_TEMP_MAX: float(face.max())}


def _transfer(bus: Any, address: int, request: bytes, count: int = 0) -> bytes:
    """Write, then read `count` bytes after a repeated start."""
    reply = [i2c_msg.read(address, count)] if count else []
    bus.i2c_rdwr(i2c_msg.write(address, request), *reply)
    return b"".join(map(bytes, reply))


class Mlx90621:
    """16 × 4 pixels. Addresses and formulas are those of Melexis's reference driver."""

    _EEPROM, _CHIP = 0x50, 0x60
    _CONFIGURED = 0x0400  # cleared by a reset or a brown-out

    def __init__(self, bus: Any) -> None:
        self._bus = bus
        self._eeprom = _transfer(bus, self._EEPROM, b"\0", 256)
        config = self._stored(0xF5, "<u2")
        self._write(0x04, 0xAA, self._eeprom[0xF7])  # the oscillator's trim
        self._write(0x03, 0x55, config | self._CONFIGURED)
        self._gain = 2 ** (3 - (config >> 4 & 3))  # the EEPROM is for the finest resolution

    def pixels_c(self) -> NDArray[np.float64]:
        if not self._read(0x92, 0, 1)[0] & self._CONFIGURED:
            raise OSError("the array was reset")
        ram = self._read(0, 1, 66).astype(float) * self._gain
        die_c = self._die_c(ram[64])
        warmth, stored = die_c - 25, self._stored
        offsets, slopes, alphas = np.frombuffer(self._eeprom, "u1", 192).reshape(3, 64)
        offset_shift, slope_shift = divmod(stored(0xD9, "u1"), 16)
        offset = stored(0xD0, "<i2") + offsets * 2.0**offset_shift
        signal = ram[:64] - offset - slopes.view("i1") / 2.0**slope_shift * warmth
        blind = ram[65] - stored(0xD3, "<i2") - stored(0xD5, "i1") / 2.0**slope_shift * warmth
        gradient = stored(0xD8, "i1") / 32
        signal = (signal - gradient * blind) / _SKIN_EMISSIVITY

        common = (stored(0xE0, "<u2") - gradient * stored(0xD6, "<u2")) / 2.0 ** stored(0xE2, "u1")
        alpha = common + alphas / 2.0 ** stored(0xE3, "u1")
        alpha *= 1 + stored(0xE6, "<i2") / 2**20 * warmth
        slope = stored(0xC4, "i1") / 2 ** (stored(0xC0, "u1") % 16 + 8)
        die_k4 = (die_c + _KELVIN) ** 4
        with np.errstate(all="ignore"):  # a dead pixel comes out as NaN
            rough_c = (signal / alpha + die_k4) ** 0.25 - _KELVIN
            return (signal / (alpha * (1 + slope * rough_c)) + die_k4) ** 0.25 - _KELVIN

    def _die_c(self, ptat: float) -> float:
        """Solves PTAT = V_th + K_T1 (T − 25) + K_T2 (T − 25)²."""
        linear_shift, square_shift = divmod(self._stored(0xD2, "u1"), 16)
        linear = self._stored(0xDC, "<i2") / 2**linear_shift
        square = self._stored(0xDE, "<i2") / 2 ** (square_shift + 10)
        excess = ptat - self._stored(0xDA, "<i2")
        return 25 + 2 * excess / (linear + np.sqrt(linear**2 + 4 * square * excess))

    def _stored(self, address: int, kind: str) -> int:
        return int(np.frombuffer(self._eeprom, kind, 1, address)[0])

    def _read(self, start: int, step: int, count: int) -> NDArray[np.int16]:
        request = bytes([0x02, start, step, count])
        return np.frombuffer(_transfer(self._bus, self._CHIP, request, 2 * count), "<i2")

    def _write(self, command: int, check: int, word: int) -> None:
        high, low = divmod(word, 256)
        request = [command, (low - check) % 256, low, (high - check) % 256, high]
        _transfer(self._bus, self._CHIP, bytes(request))


class Mlx90640:
    """32 × 24 pixels, through Adafruit's driver (the `thermal` extra)."""

    def __init__(self, bus: Any) -> None:
        from adafruit_mlx90640 import MLX90640

        self._driver = MLX90640(_CircuitPythonBus(bus))

    def pixels_c(self) -> NDArray[np.float64]:
        frame = [0.0] * 768
        self._driver.getFrame(frame)
        return np.array(frame)


class _CircuitPythonBus:
    """What that driver uses of `busio.I2C`, on any Linux bus."""

    _STATUS = b"\x80\x00"
    _POLL_S = 0.05

    def __init__(self, bus: Any) -> None:
        self._bus = bus

    def try_lock(self) -> bool:
        return True

    def unlock(self) -> None:
        """The kernel keeps transfers apart."""

    def writeto(self, address: int, buffer: bytes, start: int = 0, end: int | None = None) -> None:
        if buffer:  # an empty write is a probe, which not every controller can send
            _transfer(self._bus, address, bytes(buffer[start:end]))

    def writeto_then_readfrom(
        self, address: int, request: bytes, reply: bytearray, in_end: int, **_: int
    ) -> None:
        reply[:in_end] = _transfer(self._bus, address, bytes(request), in_end)
        if request == self._STATUS and not reply[1] & 0x08:
            time.sleep(self._POLL_S)  # the driver would spin until the next frame
