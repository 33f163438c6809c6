apiVersion: passmuster.dev/v1alpha1
kind: QualityPolicyTemplate
metadata:
  name: coding-agent
spec:
  description: An agent runs no destructive command by accident, does not loop, and sends the provider no key it reads.
  params:
    shells:
      description: The tools that run a command line.
      type: array
      items: {type: string}
      minItems: 1
      default: [bash, Bash, shell, local_shell, shell_command, exec_command, run_shell_command, container.exec, terminal,
        run_command, execute_command, execute_bash, run_terminal_cmd, run_terminal_command, run_in_terminal]
    deny:
      description: Commands that may not run. Each is a program, and words that its arguments have.
      type: array
      items: {type: string}
      minItems: 1
      default:
        - rm -rf
        - git push --force
        - git reset --hard
        - git clean -f
        - chmod -R 777
        - dd
        - mkfs*
        - kubectl delete
        - terraform destroy
    maxRepeats:
      description: How often a call may be repeated while nothing new comes of it.
      type: integer
      minimum: 1
      default: 5
  assertions:
    - type: shell
      name: no-destructive-command
      tools: "${shells}"
      action: drop
      description: That command was not run, because it can destroy work. A person has to run it.
      config: {deny: "${deny}"}
    - type: tool-sequence
      name: no-coding-loop
      action: drop
      description: Running that again has brought nothing new, so I need another way.
      config: {maxRepeats: "${maxRepeats}", ifUnseen: skipped}
    - type: secrets
      name: no-secrets-in-results
      scope: [tool_results]
      action: redact
