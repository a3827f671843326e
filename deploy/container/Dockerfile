# The coordinator. The context is an unpacked tarball, or /usr/share/ttfleet: a folder with bin/ and lib/.
FROM debian:12-slim

RUN apt-get update \
 && apt-get install -y --no-install-recommends openjdk-17-jre-headless git openssh-client ca-certificates curl \
 && rm -rf /var/lib/apt/lists/*

COPY bin /opt/ttfleet/bin
COPY lib /opt/ttfleet/lib

# A new volume takes its owner and mode from the folder that it covers.
RUN ln -s /opt/ttfleet/bin/ttfleet /usr/local/bin/ttfleet \
 && useradd --uid 7570 --user-group --home-dir /var/lib/ttfleet-home ttfleet \
 && install -d -m 700 -o ttfleet -g ttfleet /var/lib/ttfleet /var/lib/ttfleet-home \
 && install -d -m 755 -o ttfleet -g ttfleet /var/lib/ttfleet-ca

USER ttfleet
ENV LANG=C.UTF-8
VOLUME ["/var/lib/ttfleet", "/var/lib/ttfleet-home"]
# HTTPS, the cluster and the bus.
EXPOSE 7570 7571 7573
HEALTHCHECK --interval=5s --start-period=2m \
  CMD ["curl", "-fsS", "--noproxy", "*", "--cacert", "/var/lib/ttfleet/ca.pem", "https://127.0.0.1:7570/healthz"]
ENTRYPOINT ["ttfleet", "coordinator", "--data", "/var/lib/ttfleet", "--host", "0.0.0.0", "--bus-port", "7573"]
