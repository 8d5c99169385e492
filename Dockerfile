# `make image` builds the same image without Docker.
FROM docker.io/library/rust:1.100-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo rustc --locked --release --bin sluice -- -C target-feature=+crt-static

FROM scratch
COPY --from=build /src/target/release/sluice /usr/local/bin/sluice
ENV PATH=/usr/local/bin:/usr/bin:/bin
USER 65532:65532
ENTRYPOINT ["sluice"]
