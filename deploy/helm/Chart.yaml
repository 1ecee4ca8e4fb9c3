apiVersion: v2
name: evalproc
description: Scores the LLM calls in your OpenTelemetry traces and ties each score to its span.
type: application
version: 0.4.0
appVersion: 0.4.0
kubeVersion: ">=1.27.0-0"
