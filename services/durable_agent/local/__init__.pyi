# ruff: noqa: I001

# Getting Dapr and Redis.
from .dapr_programs import dapr_folder as dapr_folder, has_dapr as has_dapr
from .programs import (
    NO_REDIS as NO_REDIS,
    Programs as Programs,
    find_redis as find_redis,
    provide_programs as provide_programs,
    setup_lock as setup_lock,
)

# Reading `dapr.yaml` and its components.
from .apps import App as App, read_apps as read_apps
from .resources import (
    Resources as Resources,
    read_resources as read_resources,
    with_broker as with_broker,
    write_resources as write_resources,
)

# Planning the processes.
from .broker import own_broker as own_broker, missing_server as missing_server
from .ports import LOOPBACK as LOOPBACK, Ports as Ports, is_free as is_free, is_open as is_open
from .processes import OTHER_SIDECAR_VARIABLES as OTHER_SIDECAR_VARIABLES, ProcessFactory as ProcessFactory

# Running them.
from .guest import GuestSidecar as GuestSidecar, guest_sidecar as guest_sidecar
from .maintenance import TopicRetention as TopicRetention, run_maintenance as run_maintenance
from .stack import (
    AlreadyRunning as AlreadyRunning,
    Stack as Stack,
    StackPlan as StackPlan,
    running_stack as running_stack,
    stop_on_signals as stop_on_signals,
)
from .supervisor import POLL_SECONDS as POLL_SECONDS, ProcessSpec as ProcessSpec, Supervisor as Supervisor

# The data folder.
from .damage import Damage as Damage, lasting_damage as lasting_damage
from .data_dir import (
    BROKER as BROKER,
    DATABASE as DATABASE,
    RESOURCES as RESOURCES,
    SCHEDULER as SCHEDULER,
    SCHEDULER_SET_ASIDE as SCHEDULER_SET_ASIDE,
    DataDir as DataDir,
    StackStatus as StackStatus,
)

# Messages for the person at the terminal.
from .console import (
    remark as remark,
    without_control_codes as without_control_codes,
    working_on as working_on,
)
