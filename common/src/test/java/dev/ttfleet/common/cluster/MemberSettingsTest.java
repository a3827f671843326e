package dev.ttfleet.common.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.instance.EndpointQualifier;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemberSettingsTest {
    private static final MemberAddress PLACE =
            new MemberAddress(InetAddress.getLoopbackAddress(), "127.0.0.1", 5000, 5001);
    private static final Config COORDINATOR = MemberSettings.hazelcast("name", PLACE, null);
    private static final Config AGENT = MemberSettings.hazelcast("name", PLACE, "127.0.0.1:4000");

    @Test
    void noMemberLooksForPeersOrPhonesHome() {
        for (Config config : List.of(COORDINATOR, AGENT)) {
            for (JoinConfig join : List.of(
                    config.getNetworkConfig().getJoin(),
                    config.getAdvancedNetworkConfig().getJoin())) {
                assertThat(join.getMulticastConfig().isEnabled()).isFalse();
                assertThat(join.getAutoDetectionConfig().isEnabled()).isFalse();
                assertThat(join.getTcpIpConfig().getMembers())
                        .isEqualTo(config.isLiteMember() ? List.of("127.0.0.1:4000") : List.of());
            }
            assertThat(config.getProperty("hazelcast.phone.home.enabled")).isEqualTo("false");
        }
    }

    @Test
    void aMemberSpeaksOnlyTheMemberProtocolOnOneInterface() {
        for (Config config : List.of(COORDINATOR, AGENT)) {
            assertThat(config.getAdvancedNetworkConfig().isEnabled()).isTrue();
            var endpoints = config.getAdvancedNetworkConfig().getEndpointConfigs();
            assertThat(endpoints).containsOnlyKeys(EndpointQualifier.MEMBER);
            assertThat(endpoints.get(EndpointQualifier.MEMBER).getInterfaces().isEnabled())
                    .isTrue();
            assertThat(endpoints.get(EndpointQualifier.MEMBER).getInterfaces().getInterfaces())
                    .containsExactly("127.0.0.1");
            assertThat(config.getProperty("hazelcast.socket.bind.any")).isEqualTo("false");
        }
    }

    @Test
    void aMemberRunsNoCodeThatItIsSent() {
        for (Config config : List.of(COORDINATOR, AGENT)) {
            assertThat(config.getJetConfig().isEnabled()).isFalse();
            assertThat(config.getJetConfig().isResourceUploadEnabled()).isFalse();
            assertThat(config.getManagementCenterConfig().isScriptingEnabled()).isFalse();
            assertThat(config.getManagementCenterConfig().isConsoleEnabled()).isFalse();
            assertThat(config.getManagementCenterConfig().isDataAccessEnabled()).isFalse();
            var java = config.getSerializationConfig().getJavaSerializationFilterConfig();
            assertThat(java.isDefaultsDisabled()).isTrue();
            assertThat(java.getWhitelist().isListed("dev.ttfleet.common.cluster.MemberAddress"))
                    .isFalse();
            var compact = config.getSerializationConfig()
                    .getCompactSerializationConfig()
                    .getZeroConfigFilter();
            assertThat(compact.getWhitelist().isEmpty()).isFalse();
            assertThat(compact.getWhitelist().isListed("java.util.ArrayList")).isFalse();
        }
    }

    @Test
    void onlyTheCoordinatorHoldsDataAndNoNodeIdIsUsedTwice() {
        assertThat(COORDINATOR.isLiteMember()).isFalse();
        assertThat(AGENT.isLiteMember()).isTrue();
        assertThat(AGENT.getMemberAttributeConfig().getAttribute("__vertx.nodeId"))
                .isNotEqualTo(MemberSettings.hazelcast("name", PLACE, "127.0.0.1:4000")
                        .getMemberAttributeConfig()
                        .getAttribute("__vertx.nodeId"));
    }
}
