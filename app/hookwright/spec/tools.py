"""Tool names known without asking an agent. A live agent's catalogue has more."""

# Named by Microsoft's page on tool access policies. Each takes a command line.
SHELL_TOOLS = ("RunInTerminal", "RunShellCommand")
CLI_WRITE_TOOLS = ("RunAzCliWriteCommands", "RunKubectlWriteCommand")
CLI_READ_TOOLS = ("RunAzCliReadCommands", "RunKubectlReadCommand")
# Named by the same page. Each takes code or a query.
PYTHON_TOOLS = ("ExecutePythonCode", "GeneratePdfReport")
SQL_TOOLS = ("RunPsqlReadCommand", "ValidatePsqlCommand")
# Microsoft's hook samples match these, but no list of runtime tools has them.
UNCONFIRMED_SHELL_TOOLS = ("Bash", "ExecuteShellCommand")

COMMAND_TOOLS = (*SHELL_TOOLS, *CLI_WRITE_TOOLS, *CLI_READ_TOOLS, *UNCONFIRMED_SHELL_TOOLS)

KNOWN_TOOLS = (
    *COMMAND_TOOLS, *PYTHON_TOOLS, *SQL_TOOLS,
    # Seen in Microsoft's recipes and in users' tool catalogues.
    "RemoveNSGRule", "APIMRemoveNSGRule", "CreateOrUpdateNSGRule", "RestartWebApp",
    "AutoScaleApp", "ScaleStatefulSet", "RolloutRestartDeployment", "ModifyContainerAppScaleRule",
    "ReadFile", "CreateFile", "GrepSearch", "SearchMemory", "AskUserQuestion", "Task",
    "QueryLogAnalyticsByWorkspaceId", "QueryAppInsightsUsingAppId", "GetAzCliHelp",
    "GetCurrentUtcTime", "WaitInMilliSeconds", "UploadKnowledgeDocument",
    # Seen in the tool access policies of Microsoft's labs.
    "Terminal", "ListDir", "FileSearch", "read_skill_file", "ManageTodoList", "CreateDirectory",
    "SaveFileToBlob", "ReplaceStringInFile", "MultiReplaceStringInFile", "FetchWebpage",
    "SearchWebpage", "FetchGithubIssue", "FetchGithubIssues", "CreateGithubIssue",
    "ListOutlookEmails", "SendOutlookEmail",
)  # fmt: skip
