"""A stranger's stack: it pushes the trolley sideways at a wall, and prints what it has seen."""

import json
import sys

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from sensor_msgs.msg import Image, LaserScan

from tandem_interfaces.msg import Tick, TickAck
from tandem_ros import qos
from tf2_msgs.msg import TFMessage

LAST_TICK = 300

rclpy.init()
node = rclpy.create_node("stack")
twist = Twist()
twist.linear.y = -0.4
command = TwistStamped(twist=twist) if sys.argv[1] == "stamped" else twist
commands = node.create_publisher(type(command), "/cmd_vel", 10)
acks = node.create_publisher(TickAck, "/tick_ack", 10)
ticks, frames, parents = [], {}, {}


def on_tick(tick):
    ticks.append(tick.tick)
    commands.publish(command)
    acks.publish(TickAck(node="stack", tick=tick.tick))


def on_transforms(message):
    parents.update({it.child_frame_id: it.header.frame_id for it in message.transforms})


def note_frame(kind, topic):
    node.create_subscription(kind, topic, lambda it: frames.update({topic: it.header.frame_id}), 1)


note_frame(LaserScan, "/base_scan")
note_frame(Image, "/depth/image_rect_raw")
note_frame(Odometry, "/odom")
node.create_subscription(TFMessage, "/tf", on_transforms, qos.COMPLETE)
node.create_subscription(TFMessage, "/tf_static", on_transforms, qos.LATCHED)
while not (commands.get_subscription_count() and acks.get_subscription_count()):
    rclpy.spin_once(node, timeout_sec=0.05)
node.create_subscription(Tick, "/tick", on_tick, qos.LATCHED)
while LAST_TICK - 10 not in ticks:
    rclpy.spin_once(node)
names = [name for name, _ in node.get_topic_names_and_types() + node.get_service_names_and_types()]
while LAST_TICK not in ticks:
    rclpy.spin_once(node)
acks.wait_for_all_acked(Duration(seconds=5))
print(json.dumps({"frames": frames, "parents": parents, "names": names}))
node.destroy_node()
rclpy.shutdown()
