"""Runs in pclick's environment: ADDRESS SECONDS. Prints the mean seconds of a round trip."""

import sys
import time

from pclick import Client, MessageFactory, SensorMessageType

LEAD_IN = 500


def mean_round_trip(address: str, seconds: float) -> float:
    client, control = Client(), MessageFactory.create_controlmessage()
    control.objects["robot"].values.extend([0.5, 1.5])
    control.objects["robot"].controlEvents["gripper"] = True
    client.connect(address)
    client.send(MessageFactory.create_handshake_init())
    client.recv()

    def trip() -> None:
        client.send(control)
        if (answer := client.recv()).messageType != SensorMessageType:
            raise SystemExit(f"the server answered with {answer}")

    for _ in range(LEAD_IN):
        trip()
    began, trips = time.perf_counter(), 0
    while not trips or time.perf_counter() < began + seconds:
        trip()
        trips += 1
    return (time.perf_counter() - began) / trips


if __name__ == "__main__":
    print(mean_round_trip(sys.argv[1], float(sys.argv[2])))
