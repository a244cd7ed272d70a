#!/bin/sh
# Starts Airflow with a transport that carries the token, which exists only once the stack is up.
set -eu
token=$(cat /secrets/api/token)
export AIRFLOW__OPENLINEAGE__TRANSPORT="{\"type\": \"http\", \"url\": \"http://gabo:5000\", \"endpoint\": \"/api/v1/lineage\", \"auth\": {\"type\": \"api_key\", \"apiKey\": \"$token\"}}"
exec airflow standalone
