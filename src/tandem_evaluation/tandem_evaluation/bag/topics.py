"""The topics that go into a bag. All have standard types."""

from dataclasses import replace

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from tandem_core.scenario import Scenario
from tandem_evaluation.bag.writer import Topic
from tf2_msgs.msg import TFMessage

CLOCK = Topic("/clock", Clock)
TF = Topic("/tf", TFMessage)
TF_STATIC = Topic("/tf_static", TFMessage, is_latched=True)
WORLD = Topic("/world/markers", MarkerArray, is_latched=True)
PEOPLE = Topic("/people/markers", MarkerArray)
PARTS = Topic("/assembly/markers", MarkerArray, is_latched=True)
CUES = Topic("/assembly/cues", MarkerArray)

# These lie in the namespace of an arm or a robot.
DESCRIPTION = Topic("robot_description", String, is_latched=True)
JOINTS = Topic("joint_states", JointState)
MAP = Topic("map", OccupancyGrid, is_latched=True)
POSE = Topic("pose", PoseStamped)
_OF_ARMS = (DESCRIPTION, JOINTS)
_OF_ROBOTS = (
    *(DESCRIPTION, JOINTS, MAP, POSE),
    Topic("odom", Odometry),
    Topic("scan", LaserScan),
    Topic("plan", Path),
    Topic("camera/image_raw", Image),
    Topic("camera/depth/image_raw", Image),
    Topic("camera/camera_info", CameraInfo),
)


def topic_of(scenario: Scenario, owner: str, topic: Topic) -> Topic:
    """Under the full name that it has for this robot or arm."""
    robot = scenario.robots.get(owner)
    name = robot.names.names(owner)[topic.name] if robot else f"/{owner}/{topic.name}"
    return replace(topic, name=name)


def live_topics(scenario: Scenario) -> list[Topic]:
    topics = [CLOCK, TF_STATIC, TF, WORLD, PEOPLE, PARTS, CUES]
    topics += [topic_of(scenario, arm, it) for arm in scenario.arms for it in _OF_ARMS]
    topics += [topic_of(scenario, robot, it) for robot in scenario.robots for it in _OF_ROBOTS]
    return list(dict.fromkeys(topics))
