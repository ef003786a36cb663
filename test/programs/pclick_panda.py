"""Drives the Panda with Algoryx's client, in pclick's own environment: ADDRESS LONGEST_PAUSE.

Prints what it learned as JSON.
"""

import json
import math
import random
import sys
import time

from pclick import Client, ErrorMessageType, MessageFactory, ResetMessageType

STEPS, SWING = 400, 0.2


def drive(client, longest_pause):
    def ask(message):
        time.sleep(random.uniform(0, longest_pause))
        client.send(message)
        return client.recv()

    def control(values):
        message = MessageFactory.create_controlmessage()
        message.objects["panda"].values.extend(values)
        return ask(message)

    handshake = ask(MessageFactory.create_handshake_init())
    rest = ask(MessageFactory.create_sensorrequestmessage()).objects["panda"].angleSensors
    for _ in range(20):
        control([it + 0.01 for it in rest])
    assert ask(MessageFactory.create_resetmessage()).messageType == ResetMessageType
    refusal = control([0.0])
    assert refusal.messageType == ErrorMessageType
    times = []
    for step in range(1, STEPS + 1):
        turn = SWING * math.sin(min(step / 300, 1) * math.pi / 2) ** 2
        answer = control([rest[0] + turn, *rest[1:]])
        times.append(answer.simVars.simulatedTime)
    client.send(MessageFactory.create_errormessage())
    offer, report = handshake.objects["panda"], answer.objects["panda"]
    return {
        "step": handshake.simSettings.timeStep,
        "joints": list(offer.controlsInOrder),
        "control_types": list(offer.controlTypesInOrder),
        "events": sorted(offer.controlEvents),
        "sensors": {name: list(it.types) for name, it in offer.sensors.items()},
        "refusal": refusal.errormessage,
        "times": times,
        "turned": report.angleSensors[0] - rest[0],
        "acceleration": list(report.sensors["imu"].sensor[0].acceleration3d.arr),
        "carton": list(answer.objects["carton"].objectSensors[0].position.arr),
    }


if __name__ == "__main__":
    client = Client()
    client.connect(sys.argv[1])
    print(json.dumps(drive(client, float(sys.argv[2]))))
    client.stop()
