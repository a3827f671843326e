# Lends one n150 of a Kubernetes cluster to ttfleet. It needs Tenstorrent's DRA driver, and an image that has ttfleet,
# git, tini, tt-smi and whatever your builds use.
#
#   ttfleet token create kubernetes --role agent --for 1d | kubectl create secret generic ttfleet --from-file=token=/dev/stdin
#   kubectl create -f job.kubernetes.yaml
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: ttfleet-board
spec:
  spec:
    devices:
      requests:
        - name: board
          exactly:
            deviceClassName: tenstorrent.com
            selectors:
              - cel: {expression: 'device.attributes["tenstorrent.com"].boardName == "n150"'}
---
apiVersion: batch/v1
kind: Job
metadata:
  generateName: ttfleet-guest-
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      resourceClaims:
        - {name: board, resourceClaimTemplateName: ttfleet-board}
      containers:
        - name: agent
          image: registry.example/ttfleet:latest
          # Tests could read the token in the agent's environment. tini reaps their orphans.
          command:
            - bash
            - -c
            - |
              token=$TTFLEET_TOKEN
              unset TTFLEET_TOKEN
              exec tini -- ttfleet agent --guest --server "$TTFLEET_SERVER" --for 4h --leave-when-idle 5m --token-file - <<<"$token"
          env:
            - {name: TTFLEET_SERVER, value: "https://lab-head:7570"}
            - name: TTFLEET_TOKEN
              valueFrom: {secretKeyRef: {name: ttfleet, key: token}}
          resources:
            claims: [{name: board}]
            limits: {memory: 32Gi, hugepages-1Gi: 1Gi}
          volumeMounts:
            - {name: hugepages, mountPath: /dev/hugepages-1G}
            - {name: shm, mountPath: /dev/shm}
      volumes:
        - {name: hugepages, emptyDir: {medium: HugePages-1Gi}}
        - {name: shm, emptyDir: {medium: Memory}}
