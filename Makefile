IMAGE ?= localhost/sluice:$(shell sed -n 's/^appVersion: //p' charts/sluice/Chart.yaml)
TARGET := $(or $(CARGO_TARGET_DIR),target)
HELM = $$(e2e/cluster tools)/helm
SCRIPTS = $(shell grep -rlE '^.!/usr/bin/env bash' .ci deploy e2e)
PYTHON = $(shell grep -rlE '^.!/usr/bin/env python3' e2e) e2e/bench/rig e2e/clients
ACTIONLINT = $(TARGET)/actionlint/bin/actionlint
RELEASE = $(TARGET)/static/release/sluice
BENCHMARKS = bench-race bench-scale bench-agent bench-commands bench-scheduler bench-simulator bench-reuse

# Flags after `--` reach only the binary, so the dependencies are shared with `cargo build` and `cargo test`.
BUILD_STATIC = cargo rustc --locked --profile $(1) --bin sluice -- -C target-feature=+crt-static

.PHONY: help test test-install test-clients soak demo bench $(BENCHMARKS) lint generate image release static tools
.NOTPARALLEL:

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /make \1\t/p' Makefile | expand -t 22

test: tools static e2e/console/node_modules ## Run every test; without root, name those that need real kubelets
	e2e/test-all $(TARGET)/static/sluice $(TARGET)/debug/sluice

test-clients: tools static ## Run dask-jobqueue, Snakemake, Parsl and PSI/J through LSF's commands; needs root
	e2e/clients/run $(TARGET)/static/sluice $(TARGET)/clients-venv

soak: tools $(if $(SOAK_BINARY),,release) ## Run 10,000 jobs through 100 faults (SOAK_SEED, SOAK_JOBS, SOAK_FAULTS, SOAK_BINARY)
	SOAK_JOBS=$(or $(SOAK_JOBS),10000) SOAK_BINARY=$(abspath $(or $(SOAK_BINARY),$(RELEASE))) \
	  cargo test --locked --test soak -- --nocapture nothing_is_lost

test-install: tools ## Install the last commit with cargo and Helm, outside the checkout, and run a job; needs root
	e2e/test-install

demo: tools static ## Show Sluice at work on a throwaway local cluster
	@e2e/demo $(TARGET)/static/sluice

bench: $(BENCHMARKS) ## Measure every figure in docs/speed.md; each part below also runs alone

bench-race: tools release ## Time Sluice beside plain Jobs
	@e2e/bench/race $(RELEASE)

bench-scale: tools release ## Measure the operator with 50,000 waiting jobs and 2,000 nodes
	@e2e/bench/scale $(RELEASE)

bench-agent: tools release ## Measure the agent's memory and CPU
	@e2e/bench/agent $(RELEASE)

bench-commands: tools release ## Time bsub and bjobs among 10,000 waiting jobs
	@e2e/bench/lsf-commands $(RELEASE)

bench-reuse: tools release ## Time pod reuse beside an Indexed Job, on real kubelets; needs root
	@e2e/bench/pod-reuse $(RELEASE)

bench-simulator: release ## Time replays of 1,000,000 jobs on 1,000 hosts
	@e2e/bench/simulator $(RELEASE)

bench-scheduler: ## Measure the scheduler alone
	@cargo bench --locked --bench scheduler

lint: tools console/node_modules $(ACTIONLINT) ## Check formatting, lints, types, the chart, and that generated files are current
	cargo fmt --check
	cargo clippy --locked --all-targets --test kubelets -- -D warnings
	shellcheck --external-sources --check-sourced $(SCRIPTS)
	$(ACTIONLINT)
	mypy --config-file e2e/mypy.ini --cache-dir $(TARGET)/mypy $(PYTHON)
	console/node_modules/.bin/tsc --project console
	$(HELM) lint --strict charts/sluice --set dashboard.enabled=true,podMonitor.enabled=true,alerts.enabled=true
	rm -rf $(TARGET)/generated
	cargo run --locked --quiet -- crds $(TARGET)/generated/crds
	deploy/render $(TARGET)/generated
	cargo run --locked --quiet -- lsf-manual >$(TARGET)/generated/lsf-commands.md
	cargo run --locked --quiet -- api-manual >$(TARGET)/generated/api.md
	cargo run --locked --quiet -- metrics-manual >$(TARGET)/generated/metrics.md
	@diff -ru crds $(TARGET)/generated/crds \
	  && diff -u deploy/sluice.yaml $(TARGET)/generated/sluice.yaml \
	  && diff -ru deploy/uninstall $(TARGET)/generated/uninstall \
	  && diff -u docs/lsf-commands.md $(TARGET)/generated/lsf-commands.md \
	  && diff -u docs/api.md $(TARGET)/generated/api.md \
	  && diff -u docs/metrics.md $(TARGET)/generated/metrics.md \
	  || { echo "Generated files are out of date: run 'make generate'." >&2; exit 1; }

generate: tools ## Write crds/ and the reference pages from the code, and deploy/ from the chart
	cargo run --locked --quiet -- crds crds
	deploy/render deploy
	cargo run --locked --quiet -- lsf-manual >docs/lsf-commands.md
	cargo run --locked --quiet -- api-manual >docs/api.md
	cargo run --locked --quiet -- metrics-manual >docs/metrics.md

image: release ## Build the release image as target/sluice-image.tar, without Docker (IMAGE=NAME:TAG)
	deploy/build-image $(IMAGE) $(RELEASE) >$(TARGET)/sluice-image.tar

release: ## Build target/static/release/sluice, the binary in the image
	$(call BUILD_STATIC,release)
	install -D $(TARGET)/release/sluice $(RELEASE)

# A copy, because the next `cargo build` or `cargo test` puts a dynamically linked binary in its place.
static: ## Build target/static/sluice, an unoptimised binary that runs in an empty image
	$(call BUILD_STATIC,dev)
	install -D $(TARGET)/debug/sluice $(TARGET)/static/sluice

$(ACTIONLINT):
	micromamba create --yes --quiet --prefix $(abspath $(TARGET))/actionlint --override-channels --channel conda-forge actionlint

%/node_modules: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund

tools: ## Fetch Kubernetes, etcd and Helm; as root, also a container runtime
	@e2e/cluster install
