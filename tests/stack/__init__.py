"""Deploys template.yaml to an AWS emulator and drives the real Lambda binaries."""
