"""An outside node that drives the robot forward in lockstep, and prints the ticks that it saw."""

import json

import rclpy
from geometry_msgs.msg import Twist, Vector3
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile

from tandem_interfaces.msg import Tick, TickAck

LAST_TICK = 50

rclpy.init()
node = rclpy.create_node("driver")
commands = node.create_publisher(Twist, "/robot/cmd_vel_safe", 10)
acks = node.create_publisher(TickAck, "/tick_ack", 10)
ticks = []


def on_tick(tick):
    ticks.append(tick.tick)
    commands.publish(Twist(linear=Vector3(x=0.3)))
    acks.publish(TickAck(node="driver", tick=tick.tick, leave=tick.tick == LAST_TICK))


# What is published before the run has found us would be lost.
while not (commands.get_subscription_count() and acks.get_subscription_count()):
    rclpy.spin_once(node, timeout_sec=0.05)
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(Tick, "/tick", on_tick, latched)
while LAST_TICK not in ticks:
    rclpy.spin_once(node)
acks.wait_for_all_acked(Duration(seconds=5))
print(json.dumps(ticks))
node.destroy_node()
rclpy.shutdown()
