IMAGE ?= localhost/sluice:$(shell sed -n 's/^appVersion: //p' charts/sluice/Chart.yaml)
TARGET := $(or $(CARGO_TARGET_DIR),target)
HELM = $$(e2e/cluster tools)/helm
SCRIPTS = $(shell grep -rlE '^.!/usr/bin/env bash' .ci deploy e2e)

# Flags after `--` reach only the binary, so the dependencies are shared with `cargo build` and `cargo test`.
BUILD_STATIC = cargo rustc --locked --profile $(1) --bin sluice -- -C target-feature=+crt-static

.PHONY: help test test-clients demo lint generate image static tools
.NOTPARALLEL:

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /make \1\t/p' Makefile | expand -t 20

test: tools static ## Run every test; without root, name those that need real kubelets
	cargo test --locked
	e2e/test-on-kubelets $(TARGET)/static/sluice

test-clients: tools static ## Run dask-jobqueue, Snakemake, Parsl and PSI/J through LSF's commands; needs root
	e2e/clients/run $(TARGET)/static/sluice $(TARGET)/clients-venv

demo: tools static ## Show Sluice at work on a throwaway local cluster
	@e2e/demo $(TARGET)/static/sluice

lint: tools ## Check formatting, lints, the chart, and that generated files are current
	cargo fmt --check
	cargo clippy --locked --all-targets --test kubelets -- -D warnings
	shellcheck --external-sources --check-sourced $(SCRIPTS)
	$(HELM) lint --strict charts/sluice --set dashboard.enabled=true
	rm -rf $(TARGET)/generated
	cargo run --locked --quiet -- crds $(TARGET)/generated/crds
	deploy/render $(TARGET)/generated
	cargo run --locked --quiet -- lsf-manual >$(TARGET)/generated/lsf-commands.md
	@diff -ru crds $(TARGET)/generated/crds \
	  && diff -u deploy/sluice.yaml $(TARGET)/generated/sluice.yaml \
	  && diff -ru deploy/uninstall $(TARGET)/generated/uninstall \
	  && diff -u docs/lsf-commands.md $(TARGET)/generated/lsf-commands.md \
	  || { echo "Generated files are out of date: run 'make generate'." >&2; exit 1; }

generate: tools ## Write crds/ and the page of LSF's options from the code, and deploy/ from the chart
	cargo run --locked --quiet -- crds crds
	deploy/render deploy
	cargo run --locked --quiet -- lsf-manual >docs/lsf-commands.md

image: ## Build the release image as target/sluice-image.tar, without Docker (IMAGE=NAME:TAG)
	$(call BUILD_STATIC,release)
	deploy/build-image $(IMAGE) $(TARGET)/release/sluice >$(TARGET)/sluice-image.tar

# A copy, because the next `cargo build` or `cargo test` puts a dynamically linked binary in its place.
static: ## Build target/static/sluice, an unoptimised binary that runs in an empty image
	$(call BUILD_STATIC,dev)
	install -D $(TARGET)/debug/sluice $(TARGET)/static/sluice

tools: ## Fetch Kubernetes, etcd and Helm; as root, also a container runtime
	@e2e/cluster install
