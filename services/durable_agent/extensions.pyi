# ruff: noqa: I001

# The running agent, which `Agent.setup` is given.
from .runtime import Runtime as Runtime
from .errors import Conflict as Conflict, NotFound as NotFound, Outage as Outage, OverLimit as OverLimit
from .fair_limiter import FairLimiter as FairLimiter

# Routes.
from .api.access import MeteredUser as MeteredUser, User as User
from .api.bodies import documented_body as documented_body, read_body as read_body
from .api.mcp_server import create_mcp_server as create_mcp_server

# Tools.
from .tools.apps import ToolApps as ToolApps
from .tools.direct import DirectTools as DirectTools
from .tools.schema_check import checked_arguments as checked_arguments
from .tools.serving import serve_toolbox as serve_toolbox
from .tools.errors import raise_for as raise_for
from .tools.toolbox import Tool as Tool, Toolbox as Toolbox

# Tool calls that wait, or that are made with no question.
from .actions.announcer import ApprovalSender as ApprovalSender
from .actions.service import Actions as Actions
from .store.action_record import ActionRecord as ActionRecord

# Records.
from .dapr.state import MOST_KEYS as MOST_KEYS, State as State, Stored as Stored, Write as Write
from .dapr.state import WriteRefused as WriteRefused, retry_on_conflict as retry_on_conflict
from .store.locks import KeyedLocks as KeyedLocks
from .store.profiles import Profiles as Profiles
from .store.records import Record as Record, digest as digest

# Workflows and messages.
from .dapr.sidecar import NoBroker as NoBroker, Sidecar as Sidecar
from .dapr.waiting import GO as GO, THROUGH_OUTAGES as THROUGH_OUTAGES, wait_for_go as wait_for_go
from .dapr.workflows import Workflows as Workflows
from .reconciler import JobKind as JobKind
from .store.open_work import Job as Job, OpenWork as OpenWork

# Processes and their settings.
from .errors import SetupError as SetupError, explain as explain
from .models.choice import ModelChoice as ModelChoice, choose_model as choose_model
from .models.providers import PROVIDERS as PROVIDERS
from .process.env_file import ENV_FILE as ENV_FILE, detached_from_env_file as detached_from_env_file
from .process.env_file import with_env_file as with_env_file, with_env_file_reread as with_env_file_reread
from .process.serving import app_address as app_address, listen as listen
from .process.serving import run_process as run_process, serve as serve
from .process.settings import AbsolutePath as AbsolutePath, CommaSeparated as CommaSeparated
from .process.settings import HeaderText as HeaderText, is_loopback as is_loopback
from .process.telemetry import meter as meter, span as span
