name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # .ci/run wants root on Debian, and the kubelets that it starts make namespaces and cgroups. Under cgroup
    # v2 the root of a private cgroup namespace holds processes, and so could hand them no controller.
    container:
      image: docker.io/library/rust:1.100-bookworm
      options: --init --privileged --cgroupns=host --volume /tmp
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag, the crate and the chart agree
        run: deploy/check-version "$GITHUB_REF_NAME"
      - name: Name the image
        run: |
          echo "REPOSITORY=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
          echo "VERSION=${GITHUB_REF_NAME#v}" >>"$GITHUB_ENV"
      - name: Build the image and the chart
        run: |
          docker build --tag "$REPOSITORY:$VERSION" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          deploy/package-chart "$REPOSITORY" "$RUNNER_TEMP"
      - name: Publish them
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$REPOSITORY:$VERSION"
          helm push "$RUNNER_TEMP/sluice-$VERSION.tgz" "oci://$REPOSITORY/charts"
